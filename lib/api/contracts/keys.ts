import { z } from "zod";
import { agentNameSchema } from "@/lib/access/agent";
import { ownSourcesSchema } from "@/lib/identity/grant";
import { principalSchema } from "@/lib/identity/principal";
import { labelSchema, timestampSchema } from "@/lib/platform/schemas";
import { contract } from "../contract";

const kind = z
  .enum(["admin", "service", "personal"])
  .describe(
    "An admin key does everything, a service key starts runs for any user and reads their traces, and a personal key acts as one user at `/api/mcp`",
  );

const keySchema = z.object({
  id: z.string(),
  kind,
  name: z.string(),
  hint: z.string().describe("The key's last characters"),
  principal: principalSchema.nullable(),
  agent: z.string().nullable(),
  sources: z.array(z.string()).describe("All that an admin key reaches; empty for no limit"),
  tenants: z.array(z.string()).describe("All that a service key reaches; empty for no limit"),
  createdAt: timestampSchema,
  expiresAt: timestampSchema.nullable(),
  revokedAt: timestampSchema.nullable(),
});

export const listKeys = contract({
  method: "GET",
  path: "/api/v1/keys",
  summary: "List the keys, without their secrets",
  access: ["viewer"],
  reach: {},
  reply: z.object({ items: z.array(keySchema) }),
});

export const createKey = contract({
  method: "POST",
  path: "/api/v1/keys",
  summary: "Create a key; its secret is shown this once",
  access: ["admin"],
  reach: {},
  body: z
    .strictObject({
      kind,
      name: labelSchema.describe("Stands for it in the audit log, as `key:NAME`"),
      principal: principalSchema.optional().describe("The user that a personal key stands for"),
      agent: agentNameSchema.optional().describe("The agent of a personal key's runs"),
      sources: ownSourcesSchema
        .optional()
        .describe(
          "Limits an admin key, for good, to what an owner of these reaches. It then starts no runs",
        ),
      tenants: z
        .array(principalSchema.shape.tenantId)
        .min(1, "must name at least one tenant")
        .max(1000)
        .optional()
        .describe("Limits a service key, for good, to these tenants"),
      expiresAt: timestampSchema
        .optional()
        .describe("Without it, the key lasts until it is revoked"),
    })
    .refine((key) => (key.kind === "personal") === (key.principal !== undefined), {
      path: ["principal"],
      error: "is required for a personal key, and only for one",
    })
    .refine((key) => key.kind === "personal" || key.agent === undefined, {
      path: ["agent"],
      error: "is only for a personal key",
    })
    .refine((key) => key.kind === "admin" || key.sources === undefined, {
      path: ["sources"],
      error: "is only for an admin key",
    })
    .refine((key) => key.kind === "service" || key.tenants === undefined, {
      path: ["tenants"],
      error: "is only for a service key",
    }),
  reply: keySchema.extend({ key: z.string() }),
  status: 201,
});

export const revokeKey = contract({
  method: "DELETE",
  path: "/api/v1/keys/{id}",
  summary: "Revoke a key at once",
  access: ["admin"],
  reach: {},
  params: z.object({ id: z.string().max(100) }),
  reply: keySchema,
});
