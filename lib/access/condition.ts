import type { Environment } from "@marcbachmann/cel-js";
import { z } from "zod";
import type { Principal } from "@/lib/identity/principal";
import { boundedCache } from "@/lib/platform/cache";
import type { JsonObject } from "@/lib/platform/json";
import { withCelNumbers } from "./cel-numbers";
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

/** An `error` may quote the values involved, so it is for previews and never for traces. */
export type ConditionResult = boolean | { error: string };

const PRINCIPAL_FIELDS = {
  userId: "string",
  tenantId: "string",
  plan: "string",
  region: "string",
  roles: "list<string>",
  scopes: "list<string>",
  flags: "list<string>",
};

/** Saving knows the principal's fields, to catch a misspelt one. */
function checkerOf(variables: string[]): Environment {
  const typed = newEnvironment().registerVariable({
    name: "principal",
    schema: PRINCIPAL_FIELDS,
  });
  return variables.reduce((env, name) => env.registerVariable(name, "map"), typed);
}

const programs = boundedCache<string, Program>("conditions", { max: 10_000 });

export function evaluateCondition(
  expression: string,
  { principal, context, input }: Subject,
  args: JsonObject = {},
): ConditionResult {
  try {
    const program = programs.get(expression) ?? compileProgram(expression);
    programs.set(expression, program);
    const stated = Object.entries(principal).filter(([, value]) => value !== undefined);
    const result = program({
      principal: { roles: [], scopes: [], flags: [], ...Object.fromEntries(stated) },
      context: withCelNumbers(context),
      input: withCelNumbers(input),
      arguments: withCelNumbers(args),
    });
    return typeof result === "boolean" ? result : { error: "The result is not true or false" };
  } catch (error) {
    return { error: firstLine(error) };
  }
}

function firstLine(error: unknown): string {
  return String((error as Error).message).split("\n", 1)[0] ?? "";
}

function schemaOver(variables: string[]): z.ZodString {
  const checker = checkerOf(variables);
  return z
    .string()
    .max(4000)
    .superRefine((expression, refinement) => {
      const { valid, type, error } = checker.check(expression);
      const refuse = (position: number, reason: string): void =>
        refinement.addIssue({
          code: "custom",
          message: `is not a valid condition at position ${position + 1}: ${reason}`,
          params: { position },
        });
      if (valid && (type === "bool" || type === "dyn")) {
        const position = findBadPattern(expression);
        if (position !== undefined) refuse(position, NOT_A_PATTERN);
        return;
      }
      const reason = valid ? `it gives a ${type}, not true or false` : firstLine(error);
      refuse(error?.range?.start ?? 0, `${reason}. It may use principal, ${variables.join(", ")}`);
    });
}

/** CEL over `principal`, `context` and `input`. */
export const conditionSchema = schemaOver(["context", "input"]);

/** CEL that also sees a call's `arguments`. */
export const callConditionSchema = schemaOver(["context", "input", "arguments"]);
