// Regular expressions that we did not write, matched so that none can hold up a node.
import vm from "node:vm";
import { RE2JS } from "re2js";

export type Matcher = { test(text: string): boolean };

const BACKTRACKING_BUDGET_MS = 100;

/** RE2 runs in linear time, but has no look-around and no back-references. */
export function linearMatcher(pattern: string, dialect: "re2" | "javascript"): Matcher | undefined {
  try {
    const compiled = RE2JS.compile(dialect === "re2" ? pattern : RE2JS.translateRegExp(pattern));
    return { test: (text) => compiled.matcher(text).find() };
  } catch {
    return undefined;
  }
}

/** For what RE2 lacks. Use it only `withinBudget`. */
export function backtrackingMatcher(pattern: string): Matcher | undefined {
  for (const flags of ["u", ""]) {
    try {
      return new RegExp(pattern, flags);
    } catch {}
  }
  return undefined;
}

let watched: vm.Context | undefined;

/** Throws if `work` takes too long. Only `vm` can interrupt an expression that is backtracking. */
export function withinBudget<T>(work: () => T): T {
  watched ??= vm.createContext();
  watched.work = work;
  return vm.runInContext("work()", watched, { timeout: BACKTRACKING_BUDGET_MS });
}
