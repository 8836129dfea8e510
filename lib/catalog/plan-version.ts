import type { VersionStatus } from "@/lib/platform/generated/client";
import { canonicalJson } from "@/lib/platform/json";
import { stillRuns } from "./compatibility";
import { type SideEffect, type ToolDefinition, withoutOverlay } from "./definition";
import type { Content } from "./owners-content";

export type Review = "none" | "changes" | "all";

export interface KnownVersion {
  number: number;
  digest: string;
  status: VersionStatus;
  sideEffect: SideEffect;
  wasActive: boolean;
  revokedByOwner: boolean;
  deprecatedByOwner: boolean;
  reason?: string | null;
  /** Needed of versions that are not revoked, and of all once an owner has revoked one. */
  definition?: ToolDefinition;
}

export type ReviewReason = "review" | "class_lowered" | "owner_revoked" | "owner_deprecated";
export type RetirementReason = "superseded" | "source_changed" | "source_reverted";

type Retirement = { number: number; status: "deprecated" | "revoked"; reason: RetirementReason };

/** A version that never runs. It keeps what the source lists, for the day the overlay is mended. */
export const MISFIT = { status: "revoked", reason: "overlay_misfit" } as const;

export interface VersionPlan {
  retire: Retirement[];
  create?: { number: number } & (
    | { status: "active" | "pending"; reason: ReviewReason | null }
    | typeof MISFIT
  );
  /** The content is back that an owner revoked, so no version is made of it. */
  blocked?: true;
}

const CAUTION: Record<SideEffect, number> = { read: 0, write: 1, unknown: 1, destructive: 2 };

/**
 * The version that an owner stopped, unless a later one has been in use since. Versions that never
 * left review do not lift that, so no number of changes or absences carries a tool past its owner.
 */
export function stoppedByOwner<Version extends Omit<KnownVersion, "definition">>(
  known: Version[],
): Version | undefined {
  const lastInUse = known.findLast((version) => version.wasActive)?.number ?? 0;
  return known.findLast(
    (version) =>
      version.number >= lastInUse && (version.revokedByOwner || version.deprecatedByOwner),
  );
}

function reviewReason(
  known: KnownVersion[],
  next: ToolDefinition,
  review: Review,
): ReviewReason | null {
  const stopped = stoppedByOwner(known);
  if (stopped) return stopped.revokedByOwner ? "owner_revoked" : "owner_deprecated";
  // Against the last version in use, or a second change would carry the first past its review.
  const trusted = known.findLast((version) => version.wasActive) ?? known[0];
  if (trusted && CAUTION[next.sideEffect] < CAUTION[trusted.sideEffect]) return "class_lowered";
  return review === "all" || (review === "changes" && known.length > 0) ? "review" : null;
}

/** Revokes what would not run against `next`. Of the rest, `reason` ends the pending version. */
function retirements(
  known: KnownVersion[],
  next: ToolDefinition | undefined,
  { reason, activeStays }: { reason: RetirementReason; activeStays: boolean },
): Retirement[] {
  return known.flatMap(({ number, status, definition }): Retirement[] => {
    if (status === "revoked") return [];
    if (!next || !definition || !stillRuns(definition, next)) {
      return [{ number, status: "revoked", reason: "source_changed" }];
    }
    if (status === "pending") return [{ number, status: "revoked", reason }];
    return status === "active" && !activeStays ? [{ number, status: "deprecated", reason }] : [];
  });
}

/** Whether a version that could have run had this content of the source's, under any overlay. */
function hasContent({ digest, definition, reason }: KnownVersion, next: Content): boolean {
  if (reason === MISFIT.reason) return false;
  if (digest === next.digest || !definition) return digest === next.digest;
  const [was, now] = [definition, next.definition].map(withoutOverlay);
  return canonicalJson(was) === canonicalJson(now);
}

/** What follows when a source lists other content for a tool, or no longer lists it. */
export function planVersion(
  known: KnownVersion[],
  next: Content | undefined,
  review: Review,
): VersionPlan {
  const retire = (reason: RetirementReason, activeStays: boolean): Retirement[] =>
    retirements(known, next?.definition, { reason, activeStays });
  if (!next) return { retire: retire("source_changed", false) };
  if (next.misfit) {
    return {
      ...planVersion(known, undefined, review),
      create: { number: known.length + 1, ...MISFIT },
    };
  }

  const active = known.find((version) => version.status === "active");
  const twin = known.findLast((version) => version.digest === next.digest);
  if (twin?.status === "pending") return { retire: [] };
  if (active?.digest === next.digest) return { retire: retire("source_reverted", true) };
  // An owner who activates revoked content makes a later version of it, which lifts the bar.
  const last = known.findLast((version) => hasContent(version, next));
  if (last?.revokedByOwner) {
    // Whoever turned down a change chose to go on with the version before it.
    const wasTurnedDown = active !== undefined && active.number < last.number;
    return { retire: retire("source_reverted", wasTurnedDown), blocked: true };
  }
  const reason = reviewReason(known, next.definition, review);
  return {
    retire: retire("superseded", reason !== null),
    create: { number: known.length + 1, status: reason ? "pending" : "active", reason },
  };
}

/** A listing that looks more like a fault at the source than like a decision. */
export function holdReason(listed: number, known: number, dropped: number): string | undefined {
  if (listed === 0) return "The listing is empty.";
  if (known >= 10 && dropped * 2 > known) return `The listing drops ${dropped} of ${known} tools.`;
  return undefined;
}
