import type { VersionStatus } from "@/lib/platform/generated/client";

export const TOOL_STATUSES = [
  "active",
  "pending",
  "deprecated",
  "revoked",
  "disabled",
  "removed",
] as const;
export type ToolStatus = (typeof TOOL_STATUSES)[number];

/**
 * `shown` is the status of the tool's active version, or else of its latest. Several can hold, as when
 * a version waits for review beside the active one, but only a tool that new runs can get is active.
 */
export function toolStatuses(
  { listed, enabled }: { listed: boolean; enabled: boolean },
  { shown, hasPending }: { shown: VersionStatus; hasPending: boolean },
): ToolStatus[] {
  if (!listed) return ["removed"];
  const statuses = new Set<ToolStatus>([shown]);
  if (hasPending) statuses.add("pending");
  if (!enabled) statuses.add("disabled").delete("active");
  return [...statuses];
}
