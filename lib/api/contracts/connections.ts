import { z } from "zod";
import { connectionViewSchema, listingConnectionSchema } from "@/lib/catalog/connection-view";
import { pageQuerySchema, pageSchema } from "@/lib/platform/page";
import { labelSchema, sourceNameSchema, timestampSchema } from "@/lib/platform/schemas";
import { pushedSchema } from "@/lib/sources/connections/config";
import { contract, OWN_SOURCE } from "../contract";

export type { ShownConnections } from "@/lib/sources/connections/settings";

const params = z.object({ name: sourceNameSchema });
const tenant = {
  path: "/api/v1/sources/{name}/connections/{tenant}",
  access: ["service"],
  reach: { sources: OWN_SOURCE, tenants: { names: { "params.tenant": "tenant" } } },
  params: params.extend({ tenant: labelSchema }),
} as const;
const user = {
  ...tenant,
  path: "/api/v1/sources/{name}/connections/{tenant}/{user}",
  params: tenant.params.extend({ user: labelSchema }),
} as const;
const listing = {
  path: "/api/v1/sources/{name}/listing-connection",
  access: ["admin"],
  reach: { sources: OWN_SOURCE },
  params,
} as const;

const ABOUT_PUSHING =
  "Pushing the same again changes nothing. A push without a credential keeps a grant that is there. On a source without `oauth` it makes a connection whose calls carry only `Toolcrib-Context`.\n\nA pushed credential follows any `baseUrl` that you push, while a grant stays with the origin that its user agreed to. Neither follows the source to another origin, nor falls back to its address when a tenant's is taken away.";

const deleted = z.object({ id: z.string(), status: z.literal("deleted") });
const link = z.object({
  connectUrl: z.string().describe("It opens once, so a chat app that previews links uses it up"),
  expiresAt: timestampSchema,
});

export const listConnections = contract({
  method: "GET",
  path: "/api/v1/sources/{name}/connections",
  summary: "List a source's connections by tenant and user, without their secrets",
  access: ["viewer", "service"],
  reach: { sources: OWN_SOURCE, tenants: { names: { "query.tenant": "tenant" }, narrows: true } },
  params,
  query: pageQuerySchema.extend({
    tenant: labelSchema.optional(),
    user: labelSchema.optional(),
    q: labelSchema.optional().describe("Part of a tenant's or a user's id"),
  }),
  reply: pageSchema(connectionViewSchema).extend({
    listing: listingConnectionSchema.optional().describe("The one that lists the source's tools"),
    redirectUri: z.string().describe("What to register at the provider"),
  }),
});

export const putTenantConnection = contract({
  ...tenant,
  method: "PUT",
  summary: "Replace a tenant's credential and address at a source",
  description: `Under \`per: "user"\`, a tenant's record gives its users an address and never a credential.\n\n${ABOUT_PUSHING}`,
  body: pushedSchema,
  reply: connectionViewSchema,
});

export const deleteTenantConnection = contract({
  ...tenant,
  method: "DELETE",
  summary: "Delete a tenant's connection, leaving its users'",
  reply: deleted,
});

export const putUserConnection = contract({
  ...user,
  method: "PUT",
  summary: "Replace a user's credential at a source",
  description: ABOUT_PUSHING,
  body: pushedSchema.omit({ oauth: true }),
  reply: connectionViewSchema,
});

export const deleteUserConnection = contract({
  ...user,
  method: "DELETE",
  summary: "Delete a user's connection, and revoke its grant where the provider allows it",
  reply: deleted,
});

export const createConnectLink = contract({
  ...user,
  method: "POST",
  path: "/api/v1/sources/{name}/connections/{tenant}/{user}/link",
  summary: "Make a link with which a user connects, before any call has needed it",
  reply: link,
  status: 201,
});

export const confirmConnection = contract({
  method: "POST",
  path: "/api/v1/connections/confirm",
  summary: "Say who came to the source's confirmUrl, so that their connection counts",
  description:
    "Take the ids from your own session, never from the URL, and confirm on a button, not as the page loads.\n\nIf they are not the link's user's, the answer is 403 and the grant is dropped. It is revoked too, unless that person has a grant of their own, which many providers would end with it.",
  access: ["service"],
  reach: { tenants: { names: { "body.tenantId": "tenant" } } },
  body: z.strictObject({
    code: z
      .string()
      .min(1)
      .max(1000)
      .describe("From the query of your page. It works once, for ten minutes"),
    tenantId: labelSchema,
    userId: labelSchema,
  }),
  reply: connectionViewSchema.extend({ source: z.string() }),
});

export const createListingLink = contract({
  ...listing,
  method: "POST",
  summary: "Make a link with which the signed-in operator lets an MCP source be listed as them",
  description:
    "For a server that lists its tools only to someone signed in. The connection serves syncs and never a call, and goes when its operator is removed.",
  reply: link,
  status: 201,
  failures: ["backend_unavailable", "invalid_source"],
});

export const deleteListingConnection = contract({
  ...listing,
  method: "DELETE",
  summary: "Delete the connection that lists a source, so that its own credentials do",
  reply: deleted,
});

export const getClientDocument = contract({
  method: "GET",
  path: "/api/connections/client.json",
  summary: "Get the client ID metadata document by which authorization servers know Toolcrib",
  access: ["public"],
  reach: {},
  reply: z.object({ client_id: z.string(), redirect_uris: z.array(z.string()) }),
});
