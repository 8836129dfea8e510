import { z } from "zod";
import { isAddressPattern } from "@/lib/catalog/address-pattern";
import { headerName, headerValue, httpUrl, upstreamAuthSchema } from "@/lib/sources/http/config";

export const oauthSchema = z.strictObject({
  authorizationUrl: httpUrl.describe(
    "Where users sign in. Its query is kept, for what a provider wants besides, such as Google's `access_type=offline&prompt=consent`",
  ),
  tokenUrl: httpUrl.describe(
    "Where codes are redeemed, and tokens refreshed shortly before they expire or after a 401. If it refuses a grant, the connection is `expired`. `unauthorized_client` also gives `connection_required` but keeps the grant, since it can mean a wrong `clientSecret`. Any other failure is `backend_unavailable`",
  ),
  revocationUrl: httpUrl
    .optional()
    .describe(
      "Told when a connection is deleted (RFC 7009). It is tried in the background for about a day and a half",
    ),
  issuer: z
    .string()
    .max(4000)
    .optional()
    .describe(
      "What the provider's answers must give as `iss`, if they give one (RFC 9207). By default, anything at the origin of either URL",
    ),
  clientId: z
    .string()
    .min(1)
    .max(2000)
    .describe(
      "A client whose redirect URI is `/api/connections/callback` under TOOLCRIB_PUBLIC_URL",
    ),
  clientSecret: z.string().max(4000).optional().describe("Left out for a public client"),
  scopes: z
    .array(z.string().min(1).max(1000))
    .max(200)
    .optional()
    .describe("What each user is asked to grant"),
  resource: z
    .union([z.string().min(1).max(4000), z.literal(false, { error: "must be text, or false" })])
    .optional()
    .describe(
      "RFC 8707. An MCP source sends its server's URL unless this is given; false sends none",
    ),
});
export type OAuthSettings = z.output<typeof oauthSchema>;

/** `Host` would reach a server outside the allow-list, and the others describe the one request. */
const OURS =
  /^(host|connection|upgrade|expect|keep-alive|transfer-encoding|content-length|toolcrib-context|mcp-.*)$/i;

function headersWithout(refused: RegExp, message: string): z.ZodRecord<z.ZodString, z.ZodString> {
  return z.record(headerName, headerValue).check(({ value, issues }) => {
    for (const name of Object.keys(value).filter((one) => refused.test(one))) {
      issues.push({ code: "custom", input: name, path: [name], message });
    }
  });
}

const addressPattern = z
  .string()
  .max(4000)
  .refine(
    isAddressPattern,
    "must be an http or https URL with no query, such as https://*.example.com/api",
  );

const ABOUT_OAUTH =
  "The provider at which users sign in, by the authorization code grant with PKCE";

function orDiscovered<Settings extends z.ZodType>(
  settings: Settings,
): z.ZodOptional<z.ZodUnion<readonly [Settings, z.ZodLiteral<"discover">]>> {
  const error = 'must be "discover", or have authorizationUrl, tokenUrl and clientId';
  return z
    .union([settings, z.literal("discover", { error })])
    .optional()
    .describe(
      `${ABOUT_OAUTH}. With \`discover\`, the MCP server names the provider and the scopes (RFC 9728). Toolcrib is known there by its client ID metadata document, if that is supported and TOOLCRIB_PUBLIC_URL is https, or else registers itself. If neither is offered, give the settings of a client made by hand`,
    );
}

export const connectionsSchema = z.strictObject({
  per: z.enum(["user", "tenant"]).describe("Whose credential a call carries"),
  baseUrls: z
    .array(addressPattern)
    .max(1000)
    .optional()
    .describe(
      "Patterns for the addresses that a connection may name; without any, none may. `*` is any text within one host label, the port or one path segment, and the rest must match in full. They are checked again at each call",
    ),
  headers: headersWithout(
    new RegExp(`${OURS.source}|^(authorization|cookie)$`, "i"),
    "cannot be shared by all connections",
  )
    .optional()
    .describe(
      "Sent with every connection, as an API's version is. They are shown, so hold no secret",
    ),
  oauth: orDiscovered(oauthSchema),
  confirmUrl: httpUrl
    .optional()
    .describe(
      "Your page, to which the browser is sent with `?code=` after the provider. Its backend tells `/api/v1/connections/confirm` who is signed in. Without it Toolcrib's own sign-in confirms, in the browser that opened the link. The link's user id must then be an operator's e-mail address, or the e-mail address or subject of someone whom single sign-on knows. With TOOLCRIB_MCP_SIGN_IN the latter must have the link's tenant too, and may also match by user id",
    ),
});
export type ConnectionSettings = z.output<typeof connectionsSchema>;

export const NOT_DISCOVERABLE =
  "cannot be discover: only an MCP server says where its users sign in";

export const openApiConnectionsSchema = connectionsSchema.extend({
  oauth: z
    .strictObject(oauthSchema.shape, {
      error: ({ input }) => (input === "discover" ? NOT_DISCOVERABLE : undefined),
    })
    .optional()
    .describe(ABOUT_OAUTH),
});

/** It replaces the setting, but a `clientSecret` that is left out stays with its client. */
export const connectionsPatchSchema = connectionsSchema.extend({
  oauth: orDiscovered(
    oauthSchema.extend({
      clientSecret: oauthSchema.shape.clientSecret
        .nullable()
        .describe(
          "Left out, the stored one stays, but never goes to another server. Null removes it",
        ),
    }),
  ),
});
export type ConnectionsPatch = z.output<typeof connectionsPatchSchema>;

/** What the product says of a user or a tenant. */
export const pushedSchema = z.strictObject({
  headers: headersWithout(OURS, "is set by Toolcrib")
    .optional()
    .describe("The credential as headers, such as `Authorization`"),
  auth: upstreamAuthSchema
    .refine((auth) => auth.type !== "apiKey" || auth.in !== "header" || !OURS.test(auth.name), {
      path: ["name"],
      error: "is set by Toolcrib",
    })
    .optional()
    .describe(
      "The credential in one of a source's forms. Its `tokenUrl` is not held to `baseUrls`, since it is sent only this client's own secret",
    ),
  baseUrl: httpUrl
    .optional()
    .describe(
      "Where its calls go, or for MCP the server's URL. It must match one of the source's `baseUrls`, and have no query. A user's wins over their tenant's",
    ),
  oauth: oauthSchema
    .optional()
    .describe(
      "For a tenant whose own server signs its users in. Its URLs are at `baseUrl`'s origin",
    ),
});
export type Pushed = z.output<typeof pushedSchema>;
