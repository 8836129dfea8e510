import { unescape as unescapeUri } from "node:querystring";
import {
  isContainer,
  isJsonObject,
  type Json,
  type JsonObject,
  keyOfStep,
} from "@/lib/platform/json";
import { objectAt, type Spec, Unusable } from "./spec";

const MAX_HOPS = 32;

/** Where a joined spec keeps its other files, by name: each is `{value}` or `{fault}`. */
export const FILES_KEY = "x-toolcrib-files";

export const NOT_FOLLOWED =
  "was not followed: other files are read only from the origin of a specUrl or the folder of a specFile";

/** OpenAPI allows no `$ref` in place of these, but specs in several files have them all the same. */
const SPLIT_OFF = ["parameters", "servers", "tags", "content", "enum", "required"];
/** The same, for what a call can do without. */
const OPTIONAL_SPLIT_OFF = ["description", "responses"];

/** The keys that a `$ref` walks from the document's root. */
export function pointerKeys(ref: string): string[] {
  const keys = ref.split("/").slice(1);
  if (!/[%~]/.test(ref)) return keys;
  return keys.map((key) => keyOfStep(unescapeUri(key)));
}

/** The steps to add to a `$ref` for it to walk these keys too. */
export function pointerSteps(...keys: string[]): string {
  const escaped = keys.map((key) => key.replaceAll("~", "~0").replaceAll("/", "~1"));
  return escaped.map((key) => `/${key.replaceAll("%", "%25")}`).join("");
}

export function isReference(value: Json | undefined): value is JsonObject & { $ref: string } {
  return isJsonObject(value) && typeof value.$ref === "string";
}

export function memberOf(value: Json | undefined, key: string): Json | undefined {
  return isContainer(value) && Object.hasOwn(value, key) ? (value as JsonObject)[key] : undefined;
}

export function lookUp(spec: Spec, ref: string, hops = { left: MAX_HOPS }): Json {
  if (!ref.startsWith("#")) throw new Unusable(`$ref "${ref}" ${NOT_FOLLOWED}`);
  const keys = pointerKeys(ref);
  let at: Json | undefined = ref.startsWith("#/") ? spec.root : undefined;
  for (const key of keys) {
    // The way may lead through a map that is itself in another file.
    while (isReference(at) && !Object.hasOwn(at, key)) {
      if (hops.left-- === 0) throw leadsBack(ref);
      at = lookUp(spec, at.$ref, hops);
    }
    at = memberOf(at, key);
  }
  if (at !== undefined) return at;
  const [first, file = ""] = keys;
  const fault = first === FILES_KEY && memberOf(memberOf(spec.root[FILES_KEY], file), "fault");
  throw new Unusable(`$ref "${asWritten(ref)}" ${fault || "points to nothing in the spec"}`);
}

/** The object behind any chain of references. What stands beside a `$ref` wins. */
export function dereference(spec: Spec, value: Json | undefined): JsonObject {
  return withSplitOff(spec, objectAt(follow(spec, value)));
}

/** As `dereference`, but a reference that cannot be followed is left as it is. */
export function dereferenceIfAble(spec: Spec, value: Json | undefined): JsonObject {
  return objectAt(followIfAble(spec, value));
}

/** The value of any kind behind a chain of references. */
export function follow(spec: Spec, value: Json | undefined): Json | undefined {
  let at = value;
  for (let hops = 0; isReference(at); hops++) {
    const { $ref, ...siblings } = at;
    if (hops === MAX_HOPS) throw leadsBack($ref);
    const target = lookUp(spec, $ref);
    if (isJsonObject(target)) at = { ...target, ...siblings };
    else at = Object.keys(siblings).length > 0 ? siblings : target;
  }
  return at;
}

function followIfAble(spec: Spec, value: Json | undefined): Json | undefined {
  try {
    return follow(spec, value);
  } catch (error) {
    if (error instanceof Unusable) return value;
    throw error;
  }
}

/** An object with the fields filled in that were moved elsewhere. Itself, if there are none. */
export function withSplitOff(spec: Spec, object: JsonObject): JsonObject {
  let whole = object;
  for (const key in object) {
    const field = object[key];
    if (!isReference(field)) continue;
    if (SPLIT_OFF.includes(key)) whole = { ...whole, [key]: follow(spec, field) ?? null };
    else if (OPTIONAL_SPLIT_OFF.includes(key)) {
      whole = { ...whole, [key]: followIfAble(spec, field) ?? null };
    } else if (key === "properties") {
      // They stay references, since one of them may lead back here.
      const names = Object.keys(objectAt(follow(spec, field)));
      const refs = names.map((name) => [name, { $ref: field.$ref + pointerSteps(name) }]);
      whole = { ...whole, properties: Object.fromEntries(refs) };
    }
  }
  return whole;
}

/** A word for what a `$ref` points to: its last key, or the name of the file if it is all of one. */
export function referenceName(ref: string): string {
  const keys = pointerKeys(ref);
  const [first, file = ""] = keys;
  if (first !== FILES_KEY || keys.length > 3) return keys.at(-1) ?? "";
  return file.replace(/\?.*/s, "").replace(/^.*\/|\.\w+$/gs, "");
}

function asWritten(ref: string): string {
  const [first, file, , ...keys] = pointerKeys(ref);
  if (first !== FILES_KEY) return ref;
  return keys.length > 0 ? `${file}#${pointerSteps(...keys)}` : `${file}`;
}

function leadsBack(ref: string): Unusable {
  return new Unusable(`$ref "${asWritten(ref)}" leads back to itself`);
}
