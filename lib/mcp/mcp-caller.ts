import { actorOf, bearerCaller, bearerToken } from "@/lib/api/authenticate";
import { findTokenHolder } from "@/lib/oauth/access-token";
import { Failure } from "@/lib/platform/errors";
import type { RequestContext } from "@/lib/platform/request";
import { type Entry, enterImplicitRun, type RunHolder } from "@/lib/runs/implicit-run";
import { enterRun, type RunContext } from "@/lib/runs/run-context";
import type { Run } from "@/lib/runs/run-store";

/** A run token brings its run; a signed-in client, a personal key or a JWT gets an implicit one. */
export type McpCaller = ({ run: Run } | { holder: RunHolder }) & {
  /** The credential, as the audit log names it: `client:<name>`, `key:<name>`, `jwt` or `run`. */
  via: string;
};

/** A console session is not accepted, so no page can act through a signed-in browser. */
export async function identify(ctx: RequestContext, request: Request): Promise<McpCaller> {
  const agent = ctx.config.TOOLCRIB_JWT_AGENT;
  const client = await findTokenHolder(ctx, bearerToken(request) ?? "");
  if (client) {
    const holder = { principal: client.principal, agent, signedIn: true };
    return { holder, via: `client:${client.clientName}` };
  }
  const caller = await bearerCaller(ctx, request);
  const via = actorOf(caller);
  if (caller.kind === "run") return { run: caller.run, via };
  if (caller.kind === "jwt") return { holder: { principal: caller.principal, agent }, via };
  if (caller.kind === "key" && caller.key.kind === "personal" && caller.key.principal) {
    const holder = { principal: caller.key.principal, agent: caller.key.agent ?? undefined };
    return { holder, via };
  }
  throw new Failure(
    "forbidden",
    "This key stands for no user. Use a personal key, a run token or a JWT of the configured issuer.",
    { stage: "identify" },
  );
}

/** `isOutdated` replaces an implicit run. A run token's run never changes. */
export function enterCallersRun(
  ctx: RequestContext,
  caller: McpCaller,
  entry: Entry,
): Promise<RunContext> {
  return "run" in caller
    ? enterRun(ctx, caller.run, entry.attempt)
    : enterImplicitRun(ctx, caller.holder, entry);
}
