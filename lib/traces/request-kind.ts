// The console groups a timeline with this too, so it imports only types.
import type { TraceEvent } from "./event";

/** `turned_away` is a listing of tools, or a request whose kind an earlier release did not record. */
export type RequestKind = "start" | "search" | "call" | "read" | "turned_away";

/** The kind of request that this event begins, if it begins one. */
export function kindBegunBy({
  stage,
  failed,
  toolId,
  detail,
}: TraceEvent): RequestKind | undefined {
  if (stage === "identify") return failed ? (detail.attempted ?? "turned_away") : "start";
  if (stage === "search") return "search";
  if (stage === "authorize") return detail.attempted;
  // A call of a withdrawn version has one event, at `hydrate`; a search's there names no tool.
  return stage === "select" || (stage === "hydrate" && toolId) ? "call" : undefined;
}
