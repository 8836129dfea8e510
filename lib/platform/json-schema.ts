import { Ajv, type Options, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { type Json, type JsonObject, pointerTo } from "./json";
import { readablePattern } from "./pattern-dialect";
import {
  BACKTRACKING_BUDGET_MS,
  backtrackingMatcher,
  linearMatcher,
  type Matcher,
  TIMED_OUT,
  withinBudget,
} from "./patterns";
import { boundWork } from "./schema-bounds";
import { EXACT_KEYWORDS, standIn, withPlainCounts } from "./schema-keywords";
import { limitOf, OVERRUN, withinSteps } from "./steps";

/** `path` is a JSON Pointer into the value. Neither part quotes the value. */
export type SchemaProblem = { path: string; reason: string };
export type Validator = (value: Json) => SchemaProblem[];

export const NOT_IN_SCHEMA = "is not in the schema; leave it out";

/** For one check of one value: some tenths of a second. */
export const MAX_SCHEMA_STEPS = 20_000_000;

function build(Dialect: typeof Ajv, schema: JsonObject, options: Options): Validator {
  // An instance per schema, so that one source's `$id` can never resolve another's `$ref`.
  const ajv = new Dialect(options);
  ajv.removeKeyword("id");
  for (const exact of EXACT_KEYWORDS) ajv.removeKeyword(exact.keyword as string).addKeyword(exact);
  const forget = boundWork(ajv);
  const validate = ajv.compile(withPlainCounts(schema));
  return (value) => {
    // A check that is interrupted does not get as far as the second call.
    forget();
    try {
      return validate(...standIn(value)) ? [] : problemsOf(validate);
    } finally {
      forget();
    }
  };
}

function problemsOf(validate: ValidateFunction): SchemaProblem[] {
  return (validate.errors ?? []).map(({ instancePath, params, message = "is not valid" }) => {
    if (params.missingProperty !== undefined) {
      return { path: pointerTo(instancePath, params.missingProperty), reason: "is required" };
    }
    const extra = params.additionalProperty ?? params.unevaluatedProperty;
    if (extra !== undefined) {
      return { path: pointerTo(instancePath, extra), reason: NOT_IN_SCHEMA };
    }
    return { path: instancePath || "/", reason: message };
  });
}

function checkWithinLimits(check: Validator, value: Json, mayBacktrack: boolean): SchemaProblem[] {
  const found = withinSteps(MAX_SCHEMA_STEPS, () =>
    mayBacktrack ? withinBudget(() => check(value)) : check(value),
  );
  if (found === OVERRUN) {
    const reason = `takes more than ${limitOf(MAX_SCHEMA_STEPS)} to check; send less in one call`;
    return [{ path: "/", reason }];
  }
  if (found !== TIMED_OUT) return found;
  const reason = `took too long to match the schema's patterns (the limit is ${BACKTRACKING_BUDGET_MS} ms); shorten the text`;
  return [{ path: "/", reason }];
}

/** Compiles a schema that we did not write: 2020-12 or draft-07. Throws if it cannot be used. */
export function compileSchema({ $schema, $async: _, ...schema }: JsonObject): Validator {
  let mayBacktrack = false;
  const regExp = (written: string): Matcher & { toString(): string } => {
    // The empty pattern matches anything.
    const pattern = readablePattern(written) ?? "";
    const linear = linearMatcher(pattern, "javascript");
    mayBacktrack ||= !linear;
    const matcher = linear ?? backtrackingMatcher(pattern);
    // A pattern in a dialect that JavaScript does not read is left for the backend to enforce.
    return { test: (text) => matcher?.test(text) ?? true, toString: () => pattern };
  };
  const options: Options = {
    strict: false,
    allErrors: true,
    meta: false,
    validateSchema: false,
    validateFormats: false,
    ownProperties: true,
    logger: false,
    code: { regExp: Object.assign(regExp, { code: "re2" }), optimize: false },
  };
  let check: Validator;
  try {
    check = build(/draft-0\d/.test(String($schema)) ? Ajv : Ajv2020, schema, options);
  } catch (error) {
    // Before MCP named a default dialect, servers wrote draft-07 without saying so.
    if ($schema !== undefined) throw error;
    check = build(Ajv, schema, options);
  }
  return (value) => checkWithinLimits(check, value, mayBacktrack);
}
