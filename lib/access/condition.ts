import { isDeepStrictEqual } from "node:util";
import type { Environment, EvaluationError } from "@marcbachmann/cel-js";
import { z } from "zod";
import type { Principal } from "@/lib/identity/principal";
import { boundedCache } from "@/lib/platform/cache";
import { Failure } from "@/lib/platform/errors";
import type { Json, JsonObject } from "@/lib/platform/json";
import { BACKTRACKING_BUDGET_MS, TIMED_OUT } from "@/lib/platform/patterns";
import { limitOf, OVERRUN, spend, stepsLeft, withinSteps } from "@/lib/platform/steps";
import { type CalledTool, findUnknownClass, TOOL_FIELDS } from "./called-tool";
import { jsonOfCel, withCelNumbers } from "./cel-numbers";
import {
  compileProgram,
  findBadPattern,
  NOT_A_PATTERN,
  newEnvironment,
  type Program,
} from "./cel-program";

/** Everything that rules and conditions may look at. */
export interface Subject {
  principal: Principal;
  environment?: string;
  workflow?: string;
  stage?: string;
  context: JsonObject;
  input: JsonObject;
}

/** What a condition on a call sees besides. */
export interface Called {
  tool: CalledTool;
  arguments: JsonObject;
}

/**
 * An `error` may quote the values involved, so it is for previews and never for traces. `limit` names
 * the one that stopped the condition, and `missingKey` is a part of the condition's own text.
 */
export type ConditionResult = boolean | { error: string; limit?: string; missingKey?: string };

const PRINCIPAL_FIELDS = {
  userId: "string",
  tenantId: "string",
  plan: "string",
  region: "string",
  roles: "list<string>",
  scopes: "list<string>",
  flags: "list<string>",
};

/** Saving knows the principal's and the tool's fields, to catch a misspelt one. */
function checkerOf(variables: string[]): Environment {
  const typed = newEnvironment().registerVariable({
    name: "principal",
    schema: PRINCIPAL_FIELDS,
  });
  return variables.reduce(
    (env, name) =>
      name === "tool"
        ? env.registerVariable({ name, schema: TOOL_FIELDS })
        : env.registerVariable(name, "map"),
    typed,
  );
}

const programs = boundedCache<string, Program>("conditions", { max: 10_000 });

/** Enough to compare each of a thousand values with each of another thousand. */
const MAX_CONDITION_STEPS = 6_000_000;
const MAX_RUN_STEPS = 5 * MAX_CONDITION_STEPS;
const WORTH_KEEPING = 1000;
const NO_ARGUMENTS: JsonObject = {};

function variablesOf({ principal, context, input }: Subject, call?: Called): object {
  const stated = Object.entries(principal).filter(([, value]) => value !== undefined);
  return {
    principal: { roles: [], scopes: [], flags: [], ...Object.fromEntries(stated) },
    context: withCelNumbers(context),
    input: withCelNumbers(input),
    arguments: withCelNumbers(call?.arguments ?? NO_ARGUMENTS),
    tool: call?.tool,
  };
}

/** One call meets the conditions of all its policies. */
const ofCall = new WeakMap<Called, { subject: Subject; variables: object }>();

function run(expression: string, subject: Subject, call?: Called): unknown {
  let program = programs.get(expression);
  if (!program) {
    program = compileProgram(expression);
    programs.set(expression, program);
  }
  const kept = call && ofCall.get(call);
  if (kept?.subject === subject) return program(kept.variables);
  const variables = variablesOf(subject, call);
  if (call) ofCall.set(call, { subject, variables });
  return program(variables);
}

function evaluate(expression: string, subject: Subject, call?: Called): ConditionResult {
  try {
    const result = run(expression, subject, call);
    if (result !== TIMED_OUT) {
      return typeof result === "boolean" ? result : { error: "The result is not true or false" };
    }
    spend(stepsLeft());
    return overLimit(`the limit of ${BACKTRACKING_BUDGET_MS} ms for a pattern that backtracks`);
  } catch (error) {
    const mismatch = /^no such overload:/;
    return {
      error: firstLine(error).replace(mismatch, "These types do not go together:"),
      missingKey: missingKeyOf(expression, error as EvaluationError),
    };
  }
}

/** As the condition spells it. The library's message has the key itself, which may be an argument. */
function missingKeyOf(expression: string, { code, node }: EvaluationError): string | undefined {
  const isMissing = code === "no_such_key" || code === "index_out_of_bounds";
  return isMissing && node ? expression.slice(node.start, node.end) : undefined;
}

function overLimit(limit: string): ConditionResult {
  return { error: `The condition takes more than ${limit}`, limit };
}

type Kept = { input: JsonObject; principal: Principal; result: ConditionResult };

/** Each search and call puts a run's context before the rules again. By context, then expression. */
const costly = new WeakMap<JsonObject, Map<string, Kept>>();

export function evaluateCondition(
  expression: string,
  subject: Subject,
  call?: Called,
): ConditionResult {
  const { principal, context, input } = subject;
  const kept = call ? undefined : costly.get(context)?.get(expression);
  if (kept?.input === input && isDeepStrictEqual(kept.principal, principal)) return kept.result;

  let steps = 0;
  const outcome = withinSteps(MAX_CONDITION_STEPS, () => {
    const before = stepsLeft();
    const result = evaluate(expression, subject, call);
    steps = before - stepsLeft();
    return result;
  });
  const result = outcome === OVERRUN ? overLimit(limitOf(MAX_CONDITION_STEPS)) : outcome;
  // One that a limit on the whole request cut short says nothing of the condition.
  if (!call && steps > WORTH_KEEPING && stepsLeft() >= 0) {
    costly.set(
      context,
      (costly.get(context) ?? new Map()).set(expression, { input, principal, result }),
    );
  }
  return result;
}

/** Undefined if the expression throws, goes over a limit, or gives what JSON cannot say. */
export function evaluateValue(expression: string, subject: Subject): Json | undefined {
  try {
    const work = (): Json => jsonOfCel(run(expression, subject));
    const value = withinSteps(MAX_CONDITION_STEPS, work);
    return value === OVERRUN ? undefined : value;
  } catch {
    return undefined;
  }
}

/**
 * Decides all the conditions of one run. Past the limit it refuses the run, since to deny the rest
 * would make one rule's verdict depend on which others there are.
 */
export function withinRunLimit<T>(decide: () => T): T {
  const decided = withinSteps(MAX_RUN_STEPS, decide);
  if (decided !== OVERRUN) return decided;
  throw new Failure(
    "invalid_request",
    `The conditions of all rules together take more than ${limitOf(MAX_RUN_STEPS)} for this run. Send a smaller context and input.`,
    { stage: "snapshot", details: { field: "context" } },
  );
}

/** Decides each condition on one call. Those that come after their common limit is spent throw. */
export function withinCallLimit<Item, Result>(
  items: Item[],
  decide: (item: Item) => Result,
): Result[] {
  let results: Result[] = [];
  withinSteps(MAX_RUN_STEPS, () => {
    results = items.map(decide);
  });
  return results;
}

function firstLine(error: unknown): string {
  return String((error as Error).message).split("\n", 1)[0] ?? "";
}

function schemaOver(variables: string[], kind: "condition" | "value" = "condition"): z.ZodString {
  const checker = checkerOf(variables);
  return z
    .string()
    .max(4000)
    .superRefine((expression, refinement) => {
      const { valid, type, error } = checker.check(expression);
      const refuse = (position: number, reason: string): void =>
        refinement.addIssue({
          code: "custom",
          message: `is not a valid ${kind} at position ${position + 1}: ${reason}`,
          params: { position },
        });
      if (valid && (kind === "value" || type === "bool" || type === "dyn")) {
        const position = findBadPattern(expression);
        if (position !== undefined) refuse(position, NOT_A_PATTERN);
        const misspelt = variables.includes("tool") ? findUnknownClass(expression) : undefined;
        if (misspelt !== undefined) refuse(misspelt, "a class is read, write or destructive");
        return;
      }
      const reason = valid ? `it gives a ${type}, not true or false` : firstLine(error);
      refuse(error?.range?.start ?? 0, `${reason}. It may use principal, ${variables.join(", ")}`);
    });
}

/** CEL over `principal`, `context` and `input`. */
export const conditionSchema = schemaOver(["context", "input"]);

/** CEL that also sees a call's `arguments` and its `tool`. */
export const callConditionSchema = schemaOver(["context", "input", "arguments", "tool"]);

/** CEL that gives any value, such as a pinned argument's. */
export const valueSchema = schemaOver(["context", "input"], "value");
