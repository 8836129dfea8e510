import { type Exclusion, judgeOf, ruleExclusions, withoutValues } from "@/lib/access/eligibility";
import { guardsOf } from "@/lib/access/policies-on";
import { failureOf } from "@/lib/access/rule";
import { stateNow } from "@/lib/catalog/revisions";
import { Failure } from "@/lib/platform/errors";
import type { RunContext } from "@/lib/runs/run-context";
import { askProduct } from "./ask-product";
import { judgeGuards } from "./judge-guards";
import type { SelectedCall } from "./select-call";

/** The caller learns what to do next; the failing conditions go to the trace alone. */
function refusal(message: string, exclusions: Exclusion[], reason?: string): Failure {
  const explanation = { exclusions: withoutValues(exclusions), reason };
  return new Failure("not_authorized", message, { stage: "authorize", explanation });
}

/** Throws `not_authorized` unless today's rules, every `allowIf` and the product all allow this call. */
export async function authorizeNow(
  ctx: RunContext,
  call: Pick<SelectedCall, "version" | "arguments" | "failedPin">,
): Promise<void> {
  const { tool } = call.version;
  const exclusions = ruleExclusions(stateNow(tool), judgeOf(ctx.mirror.rules, ctx.subject));
  if (exclusions.length > 0) {
    throw refusal(
      "This user may no longer use this tool. Do not retry; tell the user.",
      exclusions,
    );
  }

  if (call.failedPin) {
    throw new Failure(
      "not_authorized",
      "An argument that is filled in for this user has no usable value, so the call was refused. Do not retry; tell the user.",
      { stage: "authorize", explanation: { failedPin: call.failedPin } },
    );
  }

  const { allowIf } = guardsOf(ctx.mirror, call.version);
  const unmet = judgeGuards(ctx, call, allowIf)
    .filter(({ result }) => result !== true)
    .map(
      ({ guard: { policy, condition }, result }): Exclusion => ({
        reason: "allow_if",
        policy,
        conditions: failureOf("allowIf", condition, result),
      }),
    );
  if (unmet.length > 0) {
    const message = "This user may not call this tool with these arguments. Tell the user.";
    throw refusal(message, unmet);
  }

  const endpoint = ctx.config.TOOLCRIB_AUTHZEN_URL;
  if (!endpoint) return;
  const { decision, reason } = await askProduct(ctx, endpoint, call);
  if (decision === "permit") return;
  throw refusal(
    decision === "deny"
      ? "The product refused this call. Do not retry; tell the user."
      : "The product could not be asked about this call, so it was refused. Try again later.",
    [
      {
        reason: "product_decision",
        conditions: [
          { field: "decision", needs: "one_of", expected: ["permit"], actual: [decision] },
        ],
      },
    ],
    reason,
  );
}
