// Regular expressions that we did not write, matched so that none can hold up a node.
import vm from "node:vm";
import { RE2JS } from "re2js";
import { boundedCache } from "./cache";
import { spend } from "./steps";

export type Matcher = { test(text: string): boolean };
type Dialect = "re2" | "javascript";

export const BACKTRACKING_BUDGET_MS = 100;
export const TIMED_OUT = Symbol.for("toolcrib.timed-out");

/** RE2 takes a step for each part of the pattern that may be under way at one character. */
function stepsPerCharacter(pattern: string, compiled: RE2JS): number {
  const hasOneStart =
    pattern.startsWith("^") && !/[*+]|,\}/.test(pattern.replace(/\\.|\[.*?\]/g, ""));
  return 2 + (hasOneStart ? 0 : Math.floor(compiled.programSize() / 20));
}

function compileLinear(pattern: string, dialect: Dialect): Matcher | undefined {
  try {
    const compiled = RE2JS.compile(dialect === "re2" ? pattern : RE2JS.translateRegExp(pattern));
    const rate = stepsPerCharacter(pattern, compiled);
    return {
      test(text) {
        spend(10 + text.length * rate);
        return compiled.matcher(text).find();
      },
    };
  } catch {
    return undefined;
  }
}

const matchers = boundedCache<string, { matcher?: Matcher }>("patterns", { max: 1000 });

/** RE2 runs in linear time, but has no look-around and no back-references. */
export function linearMatcher(pattern: string, dialect: Dialect): Matcher | undefined {
  const key = `${dialect} ${pattern}`;
  const known = matchers.get(key) ?? { matcher: compileLinear(pattern, dialect) };
  matchers.set(key, known);
  return known.matcher;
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

/** Only `vm` can interrupt an expression that is backtracking, whose steps cannot be counted. */
export function withinBudget<T>(work: () => T): T | typeof TIMED_OUT {
  watched ??= vm.createContext();
  watched.work = work;
  try {
    return vm.runInContext("work()", watched, { timeout: BACKTRACKING_BUDGET_MS });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return TIMED_OUT;
    throw error;
  } finally {
    watched.work = undefined;
  }
}
