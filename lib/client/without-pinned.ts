import { isJsonObject, type JsonObject } from "./json.ts";
import { keyOfStep } from "./subschemas.ts";

function without(holder: JsonObject, [key = "", ...deeper]: string[]): JsonObject {
  if (!Object.hasOwn(holder, key)) return holder;
  const { [key]: inner, ...others } = holder;
  if (deeper.length === 0) return others;
  if (!isJsonObject(inner)) return holder;
  const left = without(inner, deeper);
  // An object that held only pins was made for them, and will be again.
  return Object.keys(left).length > 0 ? { ...holder, [key]: left } : others;
}

/** The arguments that a caller gave, since one that sends a pinned argument is refused. */
export function withoutPinned(sent: JsonObject, pointers: string[]): JsonObject {
  return pointers.reduce(
    (left, pointer) => without(left, pointer.split("/").slice(1).map(keyOfStep)),
    sent,
  );
}
