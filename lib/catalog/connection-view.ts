import { z } from "zod";
import { timestampSchema } from "@/lib/platform/schemas";

/** Why a principal's calls to a source get `connection_required`. */
export const connectionGapSchema = z.enum(["missing", "expired", "moved", "address_refused"]);
export type ConnectionGap = z.output<typeof connectionGapSchema>;

/** Each completes "The call was not sent, because…". */
export const GAP_WORDS: Record<ConnectionGap, string> = {
  missing: "there is no connection",
  expired: "the connection's credential is no longer accepted",
  moved: "the connection was made for another server",
  address_refused: "the connection's address is no longer among the source's baseUrls",
};

const credential = z
  .enum(["none", "pushed", "oauth"])
  .describe("Whether the product gave it, or a person signed in at the provider");

/** A connection as routes return it: never a secret. */
export const connectionViewSchema = z.object({
  id: z.string().describe("New whenever the credential is replaced"),
  tenantId: z.string(),
  userId: z.string().optional(),
  status: z
    .enum(["connected", ...connectionGapSchema.options, "address_only", "unused"])
    .describe(
      "`missing`: its owner has yet to sign in. `expired`: the provider has refused its grant, so they must connect again. `moved`: calls now go to another server than it was made for, so push it or connect again. `address_refused`: its address no longer matches `baseUrls`. `address_only`: a tenant's record, where each user connects. `unused`: the source's setting has no use for it, but it is kept, so you can push before you change `per`",
    ),
  credential,
  baseUrl: z.string().optional().describe("Its own; a user's without one goes to the tenant's"),
  outage: z.string().optional().describe("Set while the tenant's or user's own address is down"),
  createdAt: timestampSchema,
  lastUsedAt: timestampSchema.nullable().describe("To within a minute"),
});
export type ConnectionView = z.output<typeof connectionViewSchema>;

export const listingConnectionSchema = connectionViewSchema
  .pick({ id: true, status: true, createdAt: true, lastUsedAt: true })
  .extend({ operator: z.string().describe("Whose it is") });
export type ListingConnection = z.output<typeof listingConnectionSchema>;

/** Where a principal stands with a source that has connections. */
export const connectionStandingSchema = z.object({
  per: z.enum(["user", "tenant"]),
  status: z.enum(["connected", ...connectionGapSchema.options]),
  canSignIn: z.boolean().describe("Whether a call without a connection is given a link"),
  baseUrl: z.string().optional().describe("Set if calls do not go to the source's own address"),
});
export type ConnectionStanding = z.output<typeof connectionStandingSchema>;

/** What a trace says of the connection that a call carried. */
export const usedConnectionSchema = connectionViewSchema
  .pick({ id: true, tenantId: true, userId: true, credential: true })
  .extend({ baseUrl: connectionStandingSchema.shape.baseUrl });
export type UsedConnection = z.output<typeof usedConnectionSchema>;
