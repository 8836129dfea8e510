import { evaluateValue, type Subject } from "@/lib/access/condition";
import { withheldBy } from "@/lib/catalog/apply-overlay";
import type { Overlay } from "@/lib/catalog/overlay";
import { isJsonObject, type Json, type JsonObject, keysOf, pointerTo } from "@/lib/platform/json";
import type { SchemaProblem } from "@/lib/platform/json-schema";
import { isNamedAt, placeAround } from "@/lib/platform/schema-places";

export interface Filled {
  value: JsonObject;
  /** Where the call has something other than an object around a pin. */
  problems: SchemaProblem[];
  /** The first pin that gave no value. */
  failedPin?: string;
}

function caseless(key: string): string {
  return key.toUpperCase().toLowerCase();
}

/**
 * Where a call gives what the overlay withholds. Many backends read `Owner` as `owner`, so a key in
 * another case counts too, unless the schema names it as an argument of its own.
 */
export function sentThoughWithheld(
  schema: JsonObject,
  overlay: Overlay,
  sent: JsonObject,
): SchemaProblem[] {
  function find(pointer: string, value: Json, path: string, depth: number): SchemaProblem[] {
    const keys = keysOf(pointer).slice(0, depth + 1);
    const wanted = keys.at(-1) ?? "";
    if (!isJsonObject(value)) return [];
    return Object.keys(value).flatMap((key) => {
      if (caseless(key) !== caseless(wanted)) return [];
      if (key !== wanted && isNamedAt(placeAround(schema, keys), key)) return [];
      const at = pointerTo(path, key);
      if (keys.length < keysOf(pointer).length)
        return find(pointer, value[key] as Json, at, depth + 1);
      const why = overlay.pinned?.[pointer] ? "is filled in for you" : "cannot be set";
      return { path: at, reason: `${why}; leave it out` };
    });
  }
  return withheldBy(overlay).flatMap((pointer) => find(pointer, sent, "", 0));
}

/** Null fails too: it would be sent as no argument at all, which may mean every record. */
export function withPins({ pinned = {} }: Overlay, subject: Subject, sent: JsonObject): Filled {
  const filled: Filled = { value: sent, problems: [] };
  function put(
    holder: JsonObject,
    [key = "", ...deeper]: string[],
    path: string,
    pin: Json,
  ): JsonObject {
    if (deeper.length === 0) return { ...holder, [key]: pin };
    const [inner, at] = [Object.hasOwn(holder, key) ? holder[key] : {}, pointerTo(path, key)];
    if (isJsonObject(inner)) return { ...holder, [key]: put(inner, deeper, at, pin) };
    filled.problems.push({ path: at, reason: "must be object" });
    return holder;
  }
  for (const [pointer, expression] of Object.entries(pinned)) {
    const pin = evaluateValue(expression, subject) ?? undefined;
    if (pin === undefined) filled.failedPin ??= pointer;
    else filled.value = put(filled.value, keysOf(pointer), "", pin);
  }
  return filled;
}
