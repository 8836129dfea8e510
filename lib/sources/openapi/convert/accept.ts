import { OR_ANY_TYPE } from "@/lib/catalog/definition";
import { essenceOf, isJsonType } from "../media-type";
import { type Spec, stringsAt, Unusable } from "../spec/spec";
import { responseContents } from "./content";
import type { Operation } from "./operations";

const PROBLEM = "application/problem+json";

/**
 * The `Accept` of an operation that does not offer plain JSON. A dialect or a version is asked for
 * alone, since APIs pick it by this header. Other types come first, and anything will still do.
 */
export function acceptOf(spec: Spec, operation: Operation): string | undefined {
  const offers = offeredTypes(spec, operation).map((types) => types.filter(isMediaType));
  const all = [...new Set(offers.flat())];
  if (all.some(isPlainJson)) return undefined;
  // JSON first, and the first that is listed, as for the output schema.
  const chosen = offers.flatMap((types) => {
    const dialects = types.filter(isDialect);
    return dialects.find(isJsonType) ?? dialects[0] ?? [];
  });
  const named = all.filter((type) => !type.includes("*") && essenceOf(type) !== PROBLEM);
  const takesAny = all.some((type) => /^(application|\*)\/\*$/.test(essenceOf(type)));
  if (chosen.length > 0 && !takesAny) return [...new Set(chosen)].join(", ");
  return named.length > 0 ? `${named.join(", ")}${OR_ANY_TYPE}` : undefined;
}

/** For each kind of success, the types that it comes in. */
function offeredTypes(spec: Spec, operation: Operation): string[][] {
  if (spec.major === 2) return [stringsAt(operation.fields.produces ?? spec.root.produces)];
  try {
    const successes = responseContents(spec, operation, /^2/);
    const contents =
      successes.length > 0 ? successes : responseContents(spec, operation, /^default$/);
    return contents.map(Object.keys);
  } catch (error) {
    if (error instanceof Unusable) return [];
    throw error;
  }
}

function isMediaType(type: string): boolean {
  return /^[\w.+*-]+\/([\w.+-]+|\*) *(;[\x20-\x7e]*)?$/.test(type);
}

function hasParameters(type: string): boolean {
  return /;\s*(?!charset\b)[\w.-]+\s*=/i.test(type);
}

function isPlainJson(type: string): boolean {
  return essenceOf(type) === "application/json" && !hasParameters(type);
}

/** As `application/vnd.depot.v2+xml`, `application/hal+json` or `application/json; version=2`. */
function isDialect(type: string): boolean {
  const essence = essenceOf(type);
  if (essence === PROBLEM) return false;
  return /\+json$|\/vnd\..*\+/.test(essence) || (isJsonType(type) && hasParameters(type));
}
