import type { ToolVersion } from "@/lib/platform/generated/client";
import type { RetirementReason, ReviewReason } from "./plan-version";

type Reason =
  | ReviewReason
  | RetirementReason
  | "class_changed"
  | "overlay_changed"
  | "overlay_misfit"
  | "rolled_back";

export const WORDS: Record<Reason, string> = {
  review: "Its source is set to have changes reviewed.",
  class_lowered: "Its source lowered its class, which always needs a review.",
  owner_revoked: "It came after an owner had revoked this tool.",
  owner_deprecated: "It came after an owner had deprecated this tool.",
  superseded: "Its source changed it.",
  source_changed: "Its source changed it in a way that old calls may not fit, or removed it.",
  source_reverted: "Its source went back to an earlier definition.",
  class_changed: "An owner changed its class.",
  overlay_changed: "An owner changed its overlay.",
  overlay_misfit: "The tool's overlay did not fit it.",
  rolled_back: "An owner went back to an earlier version.",
};

/** Any reason that Toolcrib does not give is an owner's own words. */
export function wordsFor({
  reason,
  revokedByOwner,
}: Pick<ToolVersion, "reason" | "revokedByOwner">): string | null {
  const isOurs = reason !== null && !revokedByOwner && Object.hasOwn(WORDS, reason);
  return isOurs ? WORDS[reason as Reason] : reason;
}
