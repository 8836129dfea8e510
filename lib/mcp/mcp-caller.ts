import { bearerCaller } from "@/lib/api/authenticate";
import { Failure } from "@/lib/platform/errors";
import type { RequestContext } from "@/lib/platform/request";
import { type Entry, enterImplicitRun, type RunHolder } from "@/lib/runs/implicit-run";
import { enterRun, type RunContext } from "@/lib/runs/run-context";
import type { Run } from "@/lib/runs/run-store";

/** A run token brings its run; a personal key or a JWT gets an implicit one. */
export type McpCaller = { run: Run } | { holder: RunHolder };

/** A console session is not accepted, so no page can act through a signed-in browser. */
export async function identify(ctx: RequestContext, request: Request): Promise<McpCaller> {
  const caller = await bearerCaller(ctx, request);
  if (caller.kind === "run") return { run: caller.run };
  if (caller.kind === "jwt") {
    return { holder: { principal: caller.principal, agent: ctx.config.TOOLCRIB_JWT_AGENT } };
  }
  if (caller.kind === "key" && caller.key.kind === "personal" && caller.key.principal) {
    return { holder: { principal: caller.key.principal, agent: caller.key.agent ?? undefined } };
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
