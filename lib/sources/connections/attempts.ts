import { publicUrl } from "@/lib/platform/config";
import type { ConnectAttempt, ConnectStep } from "@/lib/platform/generated/client";
import { newSecret } from "@/lib/platform/ids";
import type { Platform } from "@/lib/platform/platform";
import type { ConnectionKey } from "./situation";

/** Whom an attempt is for. Under `per: "tenant"` too, that is the user who was given the link. */
export interface Attempter extends ConnectionKey {
  /** Set for the connection that lists the source. */
  operatorId?: string | null;
}

export interface Link {
  connectUrl: string;
  expiresAt: string;
}

/** For each step. */
export const STEP_MINUTES = 10;
/** A model that keeps calling gets a new link each time, and the oldest ones lapse. */
const MOST_OPEN_LINKS = 20;

/** Returns the secret that takes the attempt on from `step`. Only its hash is kept. */
export async function addStep(
  ctx: Platform,
  step: ConnectStep,
  { sourceName, tenantId, userId, operatorId }: Attempter,
  kept: { state?: object; grant?: object } = {},
): Promise<{ secret: string; expiresAt: Date }> {
  const { credentials } = ctx.keyring.privileged();
  const secret = newSecret("tcc");
  const expiresAt = new Date(Date.now() + STEP_MINUTES * 60_000);
  await ctx.db.connectAttempt.createMany({
    data: {
      secretHash: ctx.keyring.hash(secret),
      step,
      expiresAt,
      sourceName,
      tenantId,
      userId,
      operatorId,
      sealedState: kept.state && credentials.seal(kept.state),
      sealedGrant: kept.grant && credentials.seal(kept.grant),
    },
  });
  return { secret, expiresAt };
}

export function findStep(
  ctx: Platform,
  step: ConnectStep,
  secret: string,
): Promise<ConnectAttempt | null> {
  const where = { secretHash: ctx.keyring.hash(secret), step, expiresAt: { gt: new Date() } };
  return ctx.db.connectAttempt.findUnique({ where });
}

/** False if another request has used it first. */
export async function useStep(ctx: Platform, { secretHash }: ConnectAttempt): Promise<boolean> {
  return (await ctx.db.connectAttempt.deleteMany({ where: { secretHash } })).count > 0;
}

/** What an MCP server has asked of this user in the newest link that is open, and was made after `since`. */
export async function scopesAskedOf(
  ctx: Platform,
  { sourceName, tenantId, userId }: ConnectionKey,
  since = new Date(0),
): Promise<string[] | undefined> {
  const gt = new Date(Math.max(Date.now(), since.getTime() + STEP_MINUTES * 60_000));
  const link = await ctx.db.connectAttempt.findFirst({
    where: {
      sourceName,
      tenantId,
      userId,
      step: "link",
      sealedState: { not: null },
      expiresAt: { gt },
    },
    orderBy: { expiresAt: "desc" },
  });
  if (!link?.sealedState) return undefined;
  return ctx.keyring.privileged().credentials.unseal<string[]>(link.sealedState);
}

/** Contacts nobody. `scopes` are what an MCP server has asked of this user in particular. */
export async function makeLink(
  ctx: Platform,
  attempter: Attempter,
  scopes?: string[],
): Promise<Link> {
  const { sourceName, tenantId, userId } = attempter;
  const { secret, expiresAt } = await addStep(ctx, "link", attempter, { state: scopes });
  await ctx.db.$executeRaw`
    DELETE FROM connect_attempts WHERE secret_hash = ANY (ARRAY(
      SELECT secret_hash FROM connect_attempts
      WHERE (source_name, tenant_id, user_id) = (${sourceName}, ${tenantId}, ${userId}) AND step = 'link'
      ORDER BY expires_at DESC OFFSET ${MOST_OPEN_LINKS} FOR UPDATE SKIP LOCKED))`;
  const connectUrl = `${publicUrl(ctx.config)}/api/connections/start?link=${secret}`;
  return { connectUrl, expiresAt: expiresAt.toISOString() };
}
