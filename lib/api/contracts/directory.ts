import { z } from "zod";
import { directoryFactsSchema } from "@/lib/identity/principal";
import { labelSchema } from "@/lib/platform/schemas";
import { contract } from "../contract";

const reply = z.object({
  tenant: z.string(),
  user: z.string().optional(),
  facts: directoryFactsSchema.nullable(),
});
const tenant = {
  path: "/api/v1/tenants/{tenant}",
  access: ["admin"],
  reach: {},
  params: z.object({ tenant: labelSchema }),
  reply,
  tagged: true,
} as const;
const user = {
  ...tenant,
  path: "/api/v1/tenants/{tenant}/users/{user}",
  params: z.object({ tenant: labelSchema, user: labelSchema }),
} as const;

const kept = reply.extend({ facts: directoryFactsSchema });

export const getTenant = contract({
  ...tenant,
  method: "GET",
  summary: "Get the directory's record of a tenant",
  access: ["viewer"],
  reach: {},
  reply: kept,
});

export const putTenant = contract({
  ...tenant,
  method: "PUT",
  summary: "Replace the directory's record of a tenant",
  body: directoryFactsSchema,
});

export const deleteTenant = contract({
  ...tenant,
  method: "DELETE",
  summary: "Remove the directory's record of a tenant, leaving its users' records",
});

export const getUser = contract({
  ...user,
  method: "GET",
  summary: "Get the directory's record of a user",
  access: ["viewer"],
  reach: {},
  reply: kept,
});

export const putUser = contract({
  ...user,
  method: "PUT",
  summary: "Replace the directory's record of a user",
  body: directoryFactsSchema,
});

export const deleteUser = contract({
  ...user,
  method: "DELETE",
  summary: "Remove the directory's record of a user",
});
