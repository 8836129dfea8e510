import { essenceOf, isJsonType } from "../media-type";
import { type Spec, stringsAt, Unusable } from "../spec/spec";
import { responseContents } from "./content";
import type { Operation } from "./operations";

/**
 * The media types that an operation must ask for by name. There are none where the default, which
 * prefers JSON and takes anything, will do: it will not where plain JSON is not on offer, and a
 * dialect or a version is, which APIs pick by this header.
 */
export function acceptOf(spec: Spec, operation: Operation): string | undefined {
  const offers = offeredTypes(spec, operation).map((types) => types.filter(isMediaType));
  if (offers.flat().some(isPlain)) return undefined;
  // JSON first, and the first that is listed, as for the output schema.
  const chosen = offers.flatMap((types) => {
    const dialects = types.filter(isDialect);
    return dialects.find(isJsonType) ?? dialects[0] ?? [];
  });
  return [...new Set(chosen)].join(", ") || undefined;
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

function isPlain(type: string): boolean {
  return (
    /^(application\/json|application\/\*|\*\/\*)$/.test(essenceOf(type)) && !hasParameters(type)
  );
}

/** As `application/vnd.depot.v2+xml`, `application/hal+json` or `application/json; version=2`. */
function isDialect(type: string): boolean {
  const essence = essenceOf(type);
  if (essence === "application/problem+json") return false;
  return /\+json$|\/vnd\..*\+/.test(essence) || (isJsonType(type) && hasParameters(type));
}
