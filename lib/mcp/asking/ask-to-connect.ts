import { standingReader } from "@/lib/catalog/connection-standing";
import { isFailure } from "@/lib/platform/errors";
import type { Asking, InputRequired } from "@/lib/platform/questions";
import type { RequestContext } from "@/lib/platform/request";
import type { RunContext } from "@/lib/runs/run-context";
import { waitForBrowser } from "./wait-for-browser";

declare module "@/lib/platform/questions" {
  interface AskerStates {
    /** With `formerId`, there was a connection, but its backend refused it or wants more scopes. */
    connection: { source: string; formerId?: string; askedAt: number };
  }
}

const readStanding = standingReader({ name: "awaited-connection", columns: [] });

/** Of the connection that the user's calls would carry. It changes when they connect again. */
async function connectionIdAt(
  now: RequestContext,
  { mirror, subject }: RunContext,
  name: string,
): Promise<string | undefined> {
  const source = mirror.sources.get(name);
  if (!source?.connections) return undefined;
  const { configEpoch, connections } = source;
  return (await readStanding(now, { name, configEpoch, connections }, subject.principal)).record
    ?.id;
}

/** The question for a call that failed for want of a connection, if its user can make one. A call asks once. */
export async function askToConnect(
  ctx: RunContext,
  { modes, state }: Asking,
  error: unknown,
): Promise<InputRequired | undefined> {
  if (!modes.url || state.connection || !isFailure(error, "connection_required")) return undefined;
  const { source, connectUrl: url } = error.details ?? {};
  if (typeof source !== "string" || typeof url !== "string") return undefined;
  const message = `This call needs a connection to ${source}. Open the link to sign in there, and the call goes on.`;
  const formerId = await connectionIdAt(ctx, ctx, source);
  return {
    status: "input_required",
    questions: { connection: { mode: "url", message, url } },
    state: { connection: { source, formerId, askedAt: Date.now() } },
  };
}

/** `accept` says only that the user is opening the link. */
export async function awaitConnection(ctx: RunContext, { answers, state }: Asking): Promise<void> {
  if (!state.connection || answers.connection?.action !== "accept") return;
  const { source, formerId, askedAt } = state.connection;
  await waitForBrowser(ctx, askedAt, async (now) => {
    const id = await connectionIdAt(now, ctx, source);
    return id !== undefined && id !== formerId;
  });
}
