import { Ajv, type Options, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import type { Json, JsonObject } from "./json";
import { readablePattern } from "./pattern-dialect";
import { backtrackingMatcher, linearMatcher, type Matcher, withinBudget } from "./patterns";
import { EXACT_KEYWORDS, standIn, withPlainCounts } from "./schema-keywords";

/** `path` is a JSON Pointer into the value. Neither part quotes the value. */
type SchemaProblem = { path: string; reason: string };
export type Validator = (value: Json) => SchemaProblem[];

function build(Dialect: typeof Ajv, schema: JsonObject, options: Options): ValidateFunction {
  // An instance per schema, so that one source's `$id` can never resolve another's `$ref`.
  const ajv = new Dialect(options);
  ajv.removeKeyword("id");
  for (const exact of EXACT_KEYWORDS) ajv.removeKeyword(exact.keyword as string).addKeyword(exact);
  return ajv.compile(withPlainCounts(schema));
}

function problemsOf(validate: ValidateFunction): SchemaProblem[] {
  return (validate.errors ?? []).map(({ instancePath, params, message = "is not valid" }) => {
    if (params.missingProperty !== undefined) {
      return { path: `${instancePath}/${params.missingProperty}`, reason: "is required" };
    }
    const extra = params.additionalProperty ?? params.unevaluatedProperty;
    if (extra !== undefined) {
      return { path: `${instancePath}/${extra}`, reason: "is not in the schema; leave it out" };
    }
    return { path: instancePath || "/", reason: message };
  });
}

function checkWithinBudget(check: Validator, value: Json): SchemaProblem[] {
  try {
    return withinBudget(() => check(value));
  } catch {
    return [
      { path: "/", reason: "took too long to match the schema's patterns; shorten the text" },
    ];
  }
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
  let validate: ValidateFunction;
  try {
    validate = build(/draft-0\d/.test(String($schema)) ? Ajv : Ajv2020, schema, options);
  } catch (error) {
    // Before MCP named a default dialect, servers wrote draft-07 without saying so.
    if ($schema !== undefined) throw error;
    validate = build(Ajv, schema, options);
  }
  const check: Validator = (value) => (validate(...standIn(value)) ? [] : problemsOf(validate));
  return mayBacktrack ? (value) => checkWithinBudget(check, value) : check;
}
