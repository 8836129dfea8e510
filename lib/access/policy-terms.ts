// What a policy covers and whether it guards. Calls and the console both ask this, so it is pure.
import type { SideEffect } from "@/lib/catalog/definition";
import { globMatcher } from "@/lib/platform/glob";
import type { Policy } from "./policy";

export const CLASSES = ["read", "write", "destructive"] as const;
export type ToolClass = (typeof CLASSES)[number];

export interface CoveredTool {
  id: string;
  sideEffect: SideEffect;
}

export type Scope = Pick<Policy, "tools" | "sideEffects">;

export function classOf(sideEffect: SideEffect): ToolClass {
  return sideEffect === "unknown" ? "write" : sideEffect;
}

/** As in an agent's lists, `api:` is only a reading aid. */
export function patternOf(entry: string): string {
  return entry.replace(/^api:/, "");
}

/** The one function that decides which tools a policy covers. */
export function coverageOf({ tools, sideEffects }: Scope): (tool: CoveredTool) => boolean {
  const patterns = tools.map(patternOf);
  const exact = new Set(patterns);
  const globs = patterns.filter((pattern) => pattern.includes("*")).map(globMatcher);
  return ({ id, sideEffect }) =>
    (sideEffects?.includes(classOf(sideEffect)) ?? true) &&
    (exact.has(id) || globs.some((matches) => matches(id)));
}

/** False only if it covers no tool of this source, whose tools can then be passed over together. */
export function mayCoverSource({ tools }: Scope, source: string): boolean {
  const prefix = `${source}.`;
  return tools.some((entry) => {
    const [head = ""] = patternOf(entry).split("*", 1);
    return head.startsWith(prefix) || prefix.startsWith(head);
  });
}

/** The condition on which it asks, if it ever can. */
export function askingCondition({ approval }: Pick<Policy, "approval">): string | undefined {
  const condition = String(approval ?? false);
  return condition.trim() === "false" ? undefined : condition;
}

/** Whether it can ask about a call or refuse one. */
export function isGuard(policy: Pick<Policy, "approval" | "allowIf">): boolean {
  return askingCondition(policy) !== undefined || (policy.allowIf ?? "true").trim() !== "true";
}
