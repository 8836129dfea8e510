import { canSignIn } from "@/lib/catalog/connection-standing";
import { type ConnectionGap, GAP_WORDS } from "@/lib/catalog/connection-view";
import { isDown } from "@/lib/catalog/source-health";
import { Failure, isFailure } from "@/lib/platform/errors";
import type { RunContext } from "@/lib/runs/run-context";
import type { DispatchOutcome } from "@/lib/sources/backend";
import { type Address, noteFailure, urlOf } from "@/lib/sources/breaker";
import { makeLink } from "@/lib/sources/connections/attempts";
import { connectionOf, type OpenConnection } from "@/lib/sources/connections/open-connection";
import type { SelectedCall } from "./select-call";

/** With `scopes`, there is a connection, and the one that is missing is one that has them. */
type Lack = { gap: ConnectionGap; scopes?: string[] };

function wordsFor({ gap, scopes }: Lack, source: string): string {
  if (scopes) return `has not given ${source} the access that this tool needs`;
  if (gap === "missing") return `is not connected to ${source}`;
  return `has no working connection to ${source} (${GAP_WORDS[gap]})`;
}

/** The link stays out of the message, which reports and logs may keep. */
export async function connectionRequired(
  ctx: RunContext,
  { version }: SelectedCall,
  lack: Lack,
): Promise<Failure> {
  const { gap, scopes } = lack;
  const { name: source, connections: rules } = version.tool.source;
  const { tenantId, userId } = ctx.subject.principal;
  const link =
    rules && canSignIn(rules, gap) && ctx.run.kind !== "eval"
      ? await makeLink(ctx, { sourceName: source, tenantId, userId }, scopes)
      : undefined;
  const who = rules?.per === "tenant" ? "This user's organization" : "This user";
  const lacks = wordsFor(lack, source);
  const next = link
    ? "Give the user the link in details.connectUrl, exactly as it is, and do not open it yourself. Repeat the call once they say that they have connected."
    : "Do not retry; tell the user that it must be connected in the product first.";
  return new Failure("connection_required", `${who} ${lacks}, so the call was not sent. ${next}`, {
    details: { source, reason: gap, ...link },
    explanation: { source, connectionGap: gap, reason: scopes && "its grant lacks a scope" },
  });
}

function lackIn(error: unknown): Lack | undefined {
  const gap = isFailure(error, "connection_required") && error.explanation?.connectionGap;
  return gap ? { gap } : undefined;
}

export function addressOf(
  { version, definition }: SelectedCall,
  connection?: OpenConnection,
): Address {
  // The mirror's record changes in place, and the outcome is about the configuration of now.
  const { name, configEpoch } = version.tool.source;
  const baseUrl = connection?.baseUrl;
  return {
    source: { name, configEpoch },
    baseUrl,
    url: baseUrl ? undefined : urlOf(definition.binding),
  };
}

/** The connection that the call is to carry, with a token that is not due. None if its source has none. */
export async function requireConnection(
  ctx: RunContext,
  call: SelectedCall,
): Promise<OpenConnection | undefined> {
  const { name, configEpoch, connections } = call.version.tool.source;
  if (!connections) return undefined;
  if (ctx.run.ownerId) {
    const message = `Calls to ${name} carry a user's or tenant's own connection, which an owner's run may not use. Ask an admin to make this call.`;
    const explanation = { source: name, reason: "an owner's run carries nobody's connection" };
    throw new Failure("not_authorized", message, { explanation });
  }
  let connection: OpenConnection | undefined;
  try {
    connection = await connectionOf(ctx, { name, configEpoch, connections }, ctx.subject.principal);
    // The provider is often the same server: its failures count, and then the call is to fail fast.
    if (!isDown(call.version.tool.source, connection.baseUrl)) await connection.ready();
    return connection;
  } catch (error) {
    const lack = lackIn(error);
    if (lack) throw await connectionRequired(ctx, call, lack);
    if (!isFailure(error, "backend_unavailable")) throw error;
    noteFailure(ctx, addressOf(call, connection), error.message);
    const message = `The call was not sent, as its connection could not be refreshed. ${error.message} It is safe to try again.`;
    throw new Failure("backend_unavailable", message, {
      stage: "execute",
      explanation: { source: name, reason: error.message },
    });
  }
}

/**
 * Set if a dispatch had no effect because its connection has ended. An API may answer 401 to a token
 * that is good, so the provider decides. Where it cannot be asked, only this call is given up.
 */
export async function lackAfter(
  outcome: DispatchOutcome,
  connection: OpenConnection,
): Promise<Lack | undefined> {
  if (outcome.kind === "not_sent" && outcome.unconnected) {
    return { gap: outcome.scopes ? "missing" : "expired", scopes: outcome.scopes };
  }
  const wasRefused =
    outcome.kind === "answered" && outcome.turnedAway && outcome.http?.status === 401;
  if (!wasRefused || connection.traced.credential !== "oauth") return undefined;
  if (connection.credentials.renewals === 0) return { gap: "expired" };
  return connection.ready()?.then(() => undefined, lackIn);
}
