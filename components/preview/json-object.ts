import { isJsonObject, parseJson } from "@/lib/client/json";
import { messageOf } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";

/** A JSON object as typed in a box. An empty box gives neither a value nor a problem. */
export function readJsonObject(text: string): { value?: JsonObject; problem?: string } {
  if (!text.trim()) return {};
  try {
    const value = parseJson(text);
    return isJsonObject(value)
      ? { value }
      : { problem: 'Write an object, such as {"name": "value"}.' };
  } catch (error) {
    // Each browser has its own words for it, and some name the place.
    const [, line, column] = /line (\d+) column (\d+)/.exec(messageOf(error)) ?? [];
    const place = line ? ` at line ${line}, column ${column}` : "";
    return { problem: `This is not JSON${place}. Write it like {"name": "value"}.` };
  }
}
