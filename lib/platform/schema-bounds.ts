// Ajv's own keywords decide what is valid. The code that they generate is wrapped here, so that it
// counts its steps, stops collecting errors once it has enough, and checks a part of the value
// against a referenced schema once, however many alternatives lead there.

import type { KeywordCxt } from "ajv";
import { _, type Ajv, type Code, type CodeKeywordDefinition, type ErrorObject } from "ajv";
import { resolveRef, SchemaEnv } from "ajv/dist/compile/index.js";
import type { DataValidationCxt, ValidateFunction } from "ajv/dist/types/index.js";
import { callRef, getValidate } from "ajv/dist/vocabularies/core/ref.js";
import { isContainer, type Json } from "./json";
import { spend, stepsLeft } from "./steps";

/** More than are reported, since alternatives repeat each other's. */
const ENOUGH_ERRORS = 40;
/** Work shorter than this is done again, which is cheaper than keeping its outcome. */
const WORTH_KEEPING = 200;
const ERROR_STEPS = 3;
/** The engine sorts a large object's keys each time that it lists them. */
const KEY_STEPS = 10;

/**
 * At most `count` of the problems, in their order: the first ones, and those that lie deepest. Every
 * alternative on the way down to a mistake complains, and only the last names the mistake itself.
 */
export function mostTelling<T>(all: T[], count: number, pathOf: (problem: T) => string): T[] {
  if (all.length <= count) return all;
  const [first, rest] = [all.slice(0, count / 2), all.slice(count / 2)];
  const byDepth = rest.toSorted((a, b) => pathOf(b).length - pathOf(a).length);
  const deepest = new Set(byDepth.slice(0, count - first.length));
  return [...first, ...rest.filter((one) => deepest.has(one))];
}

/** What Ajv's code reads of a referenced schema's function. */
interface Referred extends Pick<ValidateFunction, "errors"> {
  (data: Json, place: DataValidationCxt): boolean;
  evaluated?: Evaluated;
}
type Evaluated = Pick<NonNullable<ValidateFunction["evaluated"]>, "props" | "items">;
type Outcome = { errors: ErrorObject[] | null; evaluated: Evaluated };

/** Ajv adds to the names that it is handed. */
function copyOf({ props, items }: Evaluated = {}): Evaluated {
  return { props: typeof props === "object" ? { ...props } : props, items };
}

function remembering(validate: ValidateFunction, outcomes: () => Map<Json, Outcome>): Referred {
  const referred: Referred = (data, place) => {
    let outcome = isContainer(data) ? outcomes().get(data) : undefined;
    if (!outcome) {
      const before = stepsLeft();
      const found = validate(data, place) ? null : [...new Set(validate.errors)];
      const errors = found && mostTelling(found, ENOUGH_ERRORS, (one) => one.instancePath);
      if (!isContainer(data) || before - stepsLeft() < WORTH_KEEPING) {
        referred.errors = errors;
        referred.evaluated = validate.evaluated;
        spend(4 + (errors?.length ?? 0));
        return !errors;
      }
      outcome = { errors, evaluated: copyOf(validate.evaluated) };
      outcomes().set(data, outcome);
    }
    referred.errors = outcome.errors?.slice();
    referred.evaluated = copyOf(outcome.evaluated);
    spend(4 + (outcome.errors?.length ?? 0));
    return !outcome.errors;
  };
  return referred;
}

type Generate = CodeKeywordDefinition["code"];

function emitSpend({ gen }: KeywordCxt, steps: Code | number): void {
  gen.code(_`${gen.scopeValue("func", { ref: spend })}(${steps})`);
}

/**
 * For a keyword that fails if any member of the value does. Each member that it looks at costs
 * `steps`, and the rest of a flood is not looked at.
 */
function eachMember(cxt: KeywordCxt, steps: number): void {
  const { gen, it } = cxt;
  const before = gen.const("_errs", _`errors`);
  const [subschema, error] = [cxt.subschema.bind(cxt), cxt.error.bind(cxt)];
  function upToEnough<T>(generate: () => T): T {
    emitSpend(cxt, steps);
    if (!it.allErrors) return generate();
    gen.if(_`errors - ${before} < ${ENOUGH_ERRORS}`);
    const generated = generate();
    gen.endIf();
    return generated;
  }
  cxt.error = (...given) => upToEnough(() => error(...given));
  cxt.subschema = (...given) => upToEnough(() => subschema(...given));
}

/** `contains` must look at every item, and its verdict does not hang on their errors. */
function eachCandidate(cxt: KeywordCxt): void {
  const subschema = cxt.subschema.bind(cxt);
  cxt.subschema = (...given) => {
    emitSpend(cxt, ERROR_STEPS);
    cxt.gen.if(_`errors - ${cxt.errsCount ?? 0} > ${ENOUGH_ERRORS}`, () => cxt.reset());
    return subschema(...given);
  };
}

function eachEntry(steps: number): (cxt: KeywordCxt) => void {
  return (cxt) => emitSpend(cxt, Math.ceil(Object.keys(cxt.schema).length * steps));
}

/** How keywords count their steps. The others take a fixed time, or count their own. */
const COUNTERS: [keywords: string[], count: (cxt: KeywordCxt) => void][] = [
  [["items", "additionalItems", "unevaluatedItems"], (cxt) => eachMember(cxt, 1)],
  [
    ["additionalProperties", "unevaluatedProperties", "propertyNames", "patternProperties"],
    (cxt) => eachMember(cxt, KEY_STEPS),
  ],
  [["contains"], eachCandidate],
  [
    ["minProperties", "maxProperties"],
    (cxt) => emitSpend(cxt, _`Object.keys(${cxt.data}).length * ${KEY_STEPS}`),
  ],
  [["minLength", "maxLength"], (cxt) => emitSpend(cxt, _`${cxt.data}.length >> 3`)],
  [["anyOf", "oneOf", "required"], eachEntry(ERROR_STEPS)],
  [["allOf", "prefixItems", "dependencies", "dependentRequired", "dependentSchemas"], eachEntry(1)],
  [["properties"], eachEntry(1 / 4)],
];

/** The schema that a `$ref` calls, as Ajv finds it. Nothing for one that it writes out in place. */
function targetOf({ schema: reference, it }: KeywordCxt): SchemaEnv | undefined {
  const { root } = it.schemaEnv;
  if ((reference === "#" || reference === "#/") && it.baseId === root.baseId) return root;
  const target = resolveRef.call(it.self, root, it.baseId, reference);
  return target instanceof SchemaEnv ? target : undefined;
}

/** Bounds what `ajv` compiles from now on. Call the function that this returns after each value. */
export function boundWork(ajv: Ajv): () => void {
  const kept = new Map<ValidateFunction, Map<Json, Outcome>>();
  const wrappers = new Map<ValidateFunction, Referred>();

  function wrapperOf(validate: ValidateFunction): Referred {
    let wrapper = wrappers.get(validate);
    if (!wrapper) {
      wrapper = remembering(validate, () => {
        if (!kept.has(validate)) kept.set(validate, new Map());
        return kept.get(validate) as Map<Json, Outcome>;
      });
      wrappers.set(validate, wrapper);
    }
    return wrapper;
  }

  function callWrapped(cxt: KeywordCxt, validate: Code, target?: SchemaEnv): void {
    const wrap = cxt.gen.scopeValue("func", { ref: wrapperOf });
    callRef(cxt, cxt.gen.const("referred", _`${wrap}(${validate})`), target, target?.$async);
  }

  function wrap(keyword: string, around: (cxt: KeywordCxt, own: () => void) => void): void {
    const definition = ajv.getKeyword(keyword);
    if (typeof definition !== "object" || !("code" in definition)) return;
    const own: Generate = definition.code;
    definition.code = (cxt, type) => around(cxt, () => own(cxt, type));
  }

  for (const [keywords, count] of COUNTERS) {
    for (const keyword of keywords) {
      wrap(keyword, (cxt, own) => {
        count(cxt);
        own();
      });
    }
  }
  wrap("$ref", (cxt, own) => {
    const target = targetOf(cxt);
    return target ? callWrapped(cxt, getValidate(cxt, target), target) : own();
  });
  for (const keyword of ["$dynamicRef", "$recursiveRef"]) {
    wrap(keyword, (cxt, own) => {
      const { validateName, schemaEnv, allErrors } = cxt.it;
      if (!allErrors || !cxt.schema.startsWith("#")) return own();
      const anchor: string = cxt.schema.slice(1);
      const isAnchored = schemaEnv.root.dynamicAnchors[anchor];
      callWrapped(cxt, isAnchored ? _`dynamicAnchors[${anchor}] || ${validateName}` : validateName);
    });
  }
  return () => kept.clear();
}
