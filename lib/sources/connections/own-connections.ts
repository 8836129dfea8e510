// What a signed-in user may see of their connections, and do to them.
import { z } from "zod";
import { canSignIn } from "@/lib/catalog/connection-standing";
import { connectionStandingSchema } from "@/lib/catalog/connection-view";
import type { ActorContext } from "@/lib/platform/change";
import { Failure } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { timestampSchema } from "@/lib/platform/schemas";
import { type Link, makeLink, scopesAskedOf } from "./attempts";
import { deleteConnection } from "./change-connections";
import { type ConnectionKey, situationOf } from "./situation";

export const ownConnectionSchema = connectionStandingSchema
  .pick({ per: true, status: true })
  .extend({
    source: z.string(),
    needsMoreAccess: z.boolean().describe("A recent call was refused for want of a scope"),
    canConnect: z.boolean(),
    canDisconnect: z.boolean(),
    lastUsedAt: timestampSchema.nullable().describe("Of their own connection, to within a minute"),
  });
export type OwnConnection = z.output<typeof ownConnectionSchema>;

export async function getOwnConnection(ctx: Platform, key: ConnectionKey): Promise<OwnConnection> {
  const { rules, records, standing } = await situationOf(ctx, key);
  const { per, hasOAuth } = rules;
  const own = per === "user" ? records.find(({ userId }) => userId === key.userId) : undefined;
  const madeAt = standing.record?.createdAt;
  const needsMoreAccess = Boolean(madeAt && (await scopesAskedOf(ctx, key, madeAt)));
  // To replace a shared connection that works would be to remove it.
  const isTheirsToMake = per === "user" || standing.gap !== undefined || needsMoreAccess;
  return {
    source: key.sourceName,
    per,
    status: standing.gap ?? "connected",
    needsMoreAccess,
    canConnect: isTheirsToMake && canSignIn(rules, standing.gap),
    canDisconnect: own !== undefined && !(own.credential === "none" && hasOAuth),
    lastUsedAt: own?.lastUsedAt?.toISOString() ?? null,
  };
}

/** It asks for the scopes that the link of a refused call would. */
export async function offerOwnLink(ctx: Platform, key: ConnectionKey): Promise<Link> {
  if (!(await getOwnConnection(ctx, key)).canConnect) {
    const message = `The connection to ${key.sourceName} is not yours to make. Ask your administrator.`;
    throw new Failure("forbidden", message);
  }
  return makeLink(ctx, key, await scopesAskedOf(ctx, key));
}

/** Doing it again changes nothing. Where their calls go is the product's to say, so the address stays. */
export async function disconnectOwn(ctx: ActorContext, key: ConnectionKey): Promise<OwnConnection> {
  const { per, canDisconnect } = await getOwnConnection(ctx, key);
  if (per === "tenant") {
    const message = `Your whole organization shares the connection to ${key.sourceName}, so only an administrator can remove it.`;
    throw new Failure("forbidden", message);
  }
  if (canDisconnect) await deleteConnection(ctx, key, { keepsAddress: true });
  return getOwnConnection(ctx, key);
}
