import { isContainer, type Json, type JsonObject } from "@/lib/platform/json";
import { pointerSteps } from "../spec/references";

/** The pointer to each schema of a file that names itself, by its `$id` or by `#` and its `$anchor`. */
export function findIdentified(file: Json): Map<string, string> {
  const pointers = new Map<string, string>();
  const keys: string[] = [];

  function visit(value: Json | undefined): void {
    if (!isContainer(value)) return;
    const { $id, $anchor } = value as JsonObject;
    for (const name of [$id, typeof $anchor === "string" ? `#${$anchor}` : undefined]) {
      if (typeof name === "string" && !pointers.has(name))
        pointers.set(name, pointerSteps(...keys));
    }
    for (const key in value) {
      keys.push(key);
      visit((value as JsonObject)[key]);
      keys.pop();
    }
  }

  visit(file);
  return pointers;
}
