// The console tells searches apart with this too, so it imports only types.
import type { TraceEvent } from "./event";

/**
 * Whether the words are only that id, or the usual form of its name, which takes no hash to know.
 * Search, too, overlooks quotes and case.
 */
export function namesTool(query: string | undefined, toolId: string | undefined): boolean {
  const bare = query?.replace(/^["'`]|["'`]$/g, "").toLowerCase();
  const id = toolId?.toLowerCase();
  return id !== undefined && (bare === id || bare === id.replace(".", "__"));
}

/**
 * The tool whose schema this event fetched, if it is a search for an id. Outside the brief form, that
 * cannot be told once the search's words have expired.
 */
export function lookedUpBy(event: TraceEvent): string | undefined {
  if (event.stage !== "search") return undefined;
  const toolId = event.detail.candidates?.[0]?.id;
  return event.detail.lookUp || namesTool(event.query, toolId) ? toolId : undefined;
}
