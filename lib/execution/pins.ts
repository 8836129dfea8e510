import { evaluateValue, type Subject } from "@/lib/access/condition";
import { withheldBy } from "@/lib/catalog/apply-overlay";
import type { Binding, ToolDefinition } from "@/lib/catalog/definition";
import type { Overlay } from "@/lib/catalog/overlay";
import { isJsonObject, type Json, type JsonObject, keysOf, pointerTo } from "@/lib/platform/json";
import type { SchemaProblem } from "@/lib/platform/json-schema";
import { isNamedAt, placeAround } from "@/lib/platform/schema-places";
import type { BodyPlacement } from "@/lib/sources/openapi/placement";

const ENOUGH = 20;

export interface Filled {
  value: JsonObject;
  /** Where the call has something other than an object around a pin. */
  problems: SchemaProblem[];
  /** The first pin that gave no value. */
  failedPin?: string;
}

/** Many backends read `Owner` as `owner`, and those that take forms read `owner[x]` as a part of it. */
function asBackendsRead(key: string): string {
  return (/[^[\]]+/.exec(key)?.[0] ?? key).toUpperCase().toLowerCase();
}

/** The fields of a form whose own keys are sent as if they were the form's. */
function explodedFields({ arguments: placements }: Binding): string[] {
  const { fields = {} } = (placements?.body ?? {}) as Partial<BodyPlacement>;
  return Object.entries(fields).flatMap(([name, { serialization }]) =>
    serialization?.explode && serialization.style !== "deepObject" ? name : [],
  );
}

/**
 * Where a call gives what the overlay withholds, in any spelling that a backend may take for it,
 * unless the schema names that spelling as an argument of its own.
 */
export function sentThoughWithheld(
  { inputSchema: schema, binding }: ToolDefinition,
  overlay: Overlay,
  sent: JsonObject,
): SchemaProblem[] {
  function find(value: Json | undefined, keys: string[], at: string[]): string[][] {
    if (Array.isArray(value))
      return value.flatMap((item, nth) => find(item, keys, [...at, `${nth}`]));
    if (!isJsonObject(value)) return [];
    const [wanted = "", ...deeper] = keys;
    const alike = asBackendsRead(wanted);
    return Object.keys(value).flatMap((key) => {
      if (key === wanted)
        return deeper.length > 0 ? find(value[key], deeper, [...at, key]) : [[...at, key]];
      const path = asBackendsRead(key) === alike && [...at, key];
      return path && !isNamedAt(placeAround(schema, path), key) ? [path] : [];
    });
  }
  const exploded = explodedFields(binding);
  function findInForm([first, ...inBody]: string[]): string[][] {
    const { body } = sent;
    if (first !== "body" || exploded.length === 0 || !isJsonObject(body)) return [];
    const keys = inBody.length > 1 && exploded.includes(inBody[0] ?? "") ? inBody.slice(1) : inBody;
    if (keys.length === 0) return [];
    const inFields = exploded.flatMap((name) => find(body[name], keys, ["body", name]));
    return [...find(body, keys, ["body"]), ...inFields];
  }
  return withheldBy(overlay).flatMap((pointer) => {
    const reason = `${overlay.pinned?.[pointer] ? "is filled in for you" : "cannot be set"}; leave it out`;
    const paths = [...find(sent, keysOf(pointer), []), ...findInForm(keysOf(pointer))];
    return paths.slice(0, ENOUGH).map((path) => ({ path: path.reduce(pointerTo, ""), reason }));
  });
}

/** The pin that fills this place in, if one does. */
export function pinAround({ pinned = {} }: Overlay, path: string): string | undefined {
  return Object.keys(pinned).find((pin) => `${path}/`.startsWith(`${pin}/`));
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

const USERS_OWN = /^\s*principal\.(userId|tenantId)\s*$/;

/**
 * The pins whose values a user is not shown when they confirm a call. Any but their own ids may hold a
 * run's context or an owner's secret.
 */
export function pinsKeptFromUser(overlay: Overlay | undefined): string[] {
  const pins = Object.entries(overlay?.pinned ?? {});
  return pins.flatMap(([pointer, expression]) => (USERS_OWN.test(expression) ? [] : pointer));
}
