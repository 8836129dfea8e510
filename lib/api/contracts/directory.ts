import { z } from "zod";
import { directoryFactsSchema } from "@/lib/identity/principal";
import { labelSchema } from "@/lib/platform/schemas";
import { contract } from "../contract";

const id = labelSchema.describe("Not `.` or `..`, which HTTP clients read as part of the path");
const reply = z.object({
  tenant: z.string(),
  user: z.string().optional(),
  facts: directoryFactsSchema.nullable(),
});
const tenant = {
  path: "/api/v1/tenants/{tenant}",
  access: ["admin"],
  reach: {},
  params: z.object({ tenant: id }),
  reply,
  tagged: true,
} as const;
const user = {
  ...tenant,
  path: "/api/v1/tenants/{tenant}/users/{user}",
  params: z.object({ tenant: id, user: id }),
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
  description:
    "It holds for all of the tenant's users, in live runs too. A list that is left out caps nothing, and an empty one allows none. Set `capOnly`, or its lists go whole to every user who claims none and whose own record names none.",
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
  description:
    "It holds in live runs too. Its lists and the tenant's both cap what a request claims, and its plan and region override the tenant's. With no record at all, a request is believed.",
  body: directoryFactsSchema,
});

export const deleteUser = contract({
  ...user,
  method: "DELETE",
  summary: "Remove the directory's record of a user",
});
