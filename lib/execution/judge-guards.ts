import { calledTool } from "@/lib/access/called-tool";
import { withinCallLimit } from "@/lib/access/condition";
import type { Guard } from "@/lib/access/policies-on";
import { type FailedCondition, failedExpression } from "@/lib/access/rule";
import { charged } from "@/lib/platform/turns";
import type { RunContext } from "@/lib/runs/run-context";
import type { SelectedCall } from "./select-call";

/** Puts a call before its guards. `failed` is unset where a guard's condition is true. */
export function judgeGuards<One extends Guard>(
  ctx: RunContext,
  { version, arguments: args }: Pick<SelectedCall, "version" | "arguments">,
  field: "allowIf" | "approval",
  guards: One[],
): { guard: One; failed?: FailedCondition }[] {
  if (guards.length === 0) return [];
  const tool = calledTool({ id: version.tool.id, sideEffect: version.sideEffect });
  const called = { tool, arguments: args };
  // Policies often share a condition.
  const verdicts = new Map<string, FailedCondition[]>([["true", []]]);
  return charged(ctx, () =>
    withinCallLimit(guards, (guard) => {
      const { condition } = guard;
      const verdict =
        verdicts.get(condition) ?? failedExpression(field, condition, ctx.subject, called);
      verdicts.set(condition, verdict);
      return { guard, failed: verdict[0] };
    }),
  );
}
