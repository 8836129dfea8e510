import { z } from "zod";
import { grantSchema, ownSourcesSchema, roleSchema } from "@/lib/identity/grant";
import { timestampSchema } from "@/lib/platform/schemas";
import { contract } from "../contract";

const passwordSchema = z
  .string()
  .min(12, "must have at least 12 characters")
  .max(1024)
  .describe("At least 12 characters");
const params = z.object({ id: z.string().max(100) });

const operatorSchema = z.object({
  id: z.string(),
  email: z.string(),
  role: roleSchema.nullable().describe("Null once none of their groups is mapped"),
  sources: z.array(z.string()).describe("All that an owner reaches"),
  groups: z
    .array(z.string())
    .nullable()
    .describe("The mapped groups that give them their role; null if they were added by hand"),
  hasPassword: z.boolean(),
  canSignIn: z.boolean().describe("They have a role, and a password or single sign-on is set up"),
  createdAt: timestampSchema,
});

export const listOperators = contract({
  method: "GET",
  path: "/api/v1/operators",
  summary: "List the people who can sign in to the console",
  access: ["viewer"],
  reach: {},
  reply: z.object({ items: z.array(operatorSchema), singleSignOn: z.boolean() }),
});

export const createOperator = contract({
  method: "POST",
  path: "/api/v1/operators",
  summary: "Add an operator; without a password they sign in through OIDC only",
  access: ["admin"],
  reach: {},
  body: grantSchema.safeExtend({
    email: z
      .string()
      .trim()
      .max(320)
      .regex(z.regexes.unicodeEmail, "must be an e-mail address")
      .describe("Single sign-on knows them by this, in the provider's `email` claim"),
    password: passwordSchema.optional(),
  }),
  reply: operatorSchema,
  status: 201,
});

export const getOperator = contract({
  method: "GET",
  path: "/api/v1/operators/{id}",
  summary: "Get an operator",
  access: ["viewer"],
  reach: {},
  params,
  reply: operatorSchema,
  tagged: true,
});

export const setOperatorRole = contract({
  method: "PATCH",
  path: "/api/v1/operators/{id}",
  summary:
    "Change an operator's role or an owner's sources; the last admin who can sign in stays one",
  access: ["admin"],
  reach: {},
  params,
  body: z
    .strictObject({
      role: roleSchema
        .optional()
        .describe("Applies to open sessions too. Not for an operator who came by a group"),
      sources: ownSourcesSchema.optional().describe("Replaces an owner's sources"),
    })
    .refine(({ role, sources }) => role ?? sources, {
      path: ["role"],
      error: "is required, unless sources are given",
    }),
  reply: operatorSchema,
  tagged: true,
});

export const removeOperator = contract({
  method: "DELETE",
  path: "/api/v1/operators/{id}",
  summary: "Remove an operator and end their sessions; the last admin who can sign in stays",
  access: ["admin"],
  reach: {},
  params,
  reply: operatorSchema,
});

export const setOperatorPassword = contract({
  method: "PUT",
  path: "/api/v1/operators/{id}/password",
  summary: "Set an operator's password and end their sessions",
  access: ["admin"],
  reach: {},
  params,
  body: z.strictObject({ password: passwordSchema }),
  reply: operatorSchema,
});

export const getAccount = contract({
  method: "GET",
  path: "/api/v1/account",
  summary: "Get the operator who is signed in, and the routes that they may use",
  access: ["viewer"],
  reach: { sources: {} },
  reply: operatorSchema.extend({
    role: roleSchema,
    routes: z.array(z.string()).describe("Each as a method and a path, such as `GET /api/v1/keys`"),
    signInUrl: z.string().optional().describe("The MCP endpoint, if its users can sign in"),
  }),
});

export const changeOwnPassword = contract({
  method: "PUT",
  path: "/api/v1/account/password",
  summary: "Change the signed-in operator's own password and end their sessions",
  access: ["viewer"],
  reach: { sources: {} },
  body: z.strictObject({ currentPassword: z.string().max(1024), newPassword: passwordSchema }),
  reply: operatorSchema,
});
