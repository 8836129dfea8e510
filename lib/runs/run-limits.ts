import type { Config } from "@/lib/platform/config";
import { type ContextLimits, SUGGESTED_LIMITS } from "@/lib/platform/context-limits";
import type { RunRequest } from "./run-request";
import type { Run } from "./run-store";

/** What is stored with a run. Its agent's limits are in its snapshot. */
export function ownLimits(
  config: Config,
  request: RunRequest & { signedIn?: boolean },
  snapshot?: Run["snapshot"],
): ContextLimits | undefined {
  if (request.signedIn) {
    const defaults = { ...SUGGESTED_LIMITS, ...config.TOOLCRIB_RUN_LIMITS };
    const { result_tokens, schemas } = { ...defaults, ...snapshot?.selection?.limits };
    return { result_tokens, schemas };
  }
  const setting = request.agent === undefined ? config.TOOLCRIB_RUN_LIMITS : undefined;
  return (setting || request.limits) && { ...setting, ...request.limits };
}

/** The limits that hold in a run, if it has any. */
export function limitsOf({
  limits,
  snapshot,
}: Pick<Run, "limits" | "snapshot">): ContextLimits | undefined {
  const { result_tokens, schemas } = { ...snapshot.selection?.limits, ...limits };
  return (result_tokens ?? schemas) === undefined ? undefined : { result_tokens, schemas };
}

/** Such a run has `read_result`, and gets each result once, as text. */
export function hasBudget(run: Run): boolean {
  return limitsOf(run)?.result_tokens !== undefined;
}
