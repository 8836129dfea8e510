import { calledTool } from "@/lib/access/called-tool";
import { type ConditionResult, evaluateCondition, withinCallLimit } from "@/lib/access/condition";
import type { Guard } from "@/lib/access/policies-on";
import { charged } from "@/lib/platform/turns";
import type { RunContext } from "@/lib/runs/run-context";
import type { SelectedCall } from "./select-call";

/** Puts a call before its guards. */
export function judgeGuards<One extends Guard>(
  ctx: RunContext,
  { version, arguments: args }: Pick<SelectedCall, "version" | "arguments">,
  guards: One[],
): { guard: One; result: ConditionResult }[] {
  if (guards.length === 0) return [];
  const tool = calledTool({ id: version.tool.id, sideEffect: version.sideEffect });
  const called = { tool, arguments: args };
  // Policies often share a condition.
  const results = new Map<string, ConditionResult>([["true", true]]);
  return charged(ctx, () =>
    withinCallLimit(guards, (guard) => {
      const { condition } = guard;
      const result = results.get(condition) ?? evaluateCondition(condition, ctx.subject, called);
      results.set(condition, result);
      return { guard, result };
    }),
  );
}
