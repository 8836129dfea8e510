import { z } from "zod";
import { authorizationSchema } from "@/lib/oauth/authorization";
import { pageQuerySchema, pageSchema } from "@/lib/platform/page";
import { labelSchema } from "@/lib/platform/schemas";
import { contract } from "../contract";

export const listAuthorizations = contract({
  method: "GET",
  path: "/api/v1/authorizations",
  summary: "List the MCP clients that users have allowed, newest first",
  access: ["viewer", "service"],
  reach: { tenants: { names: { "query.tenant": "tenant" }, narrows: true } },
  query: pageQuerySchema.extend({
    tenant: labelSchema.optional().describe("Only those of this tenant's users"),
    user: labelSchema.optional().describe("Only those of this user id"),
  }),
  reply: pageSchema(authorizationSchema),
});

export const revokeAuthorization = contract({
  method: "DELETE",
  path: "/api/v1/authorizations/{id}",
  summary: "End a client's tokens at once; its user may allow it again",
  description:
    "This ends them on all of the user's computers. To keep the user out, suspend them in the directory.",
  access: ["service"],
  reach: { tenants: { names: { "params.id": "authorization" } } },
  params: z.object({ id: z.string().max(100) }),
  reply: authorizationSchema,
});
