import type { ToolVersion } from "@/lib/platform/generated/client";
import { stoppedByOwner } from "./plan-version";
import { WORDS, wordsFor } from "./reason-words";

/** In this file, `all` are a tool's versions, oldest first. */
export type VersionFacts = Omit<ToolVersion, "definition">;

function whyStopped(stopped: VersionFacts): string {
  const { number, status, reason, revokedByOwner } = stopped;
  const act = `An owner ${revokedByOwner ? "revoked" : "deprecated"} version ${number}`;
  const isOwn = (revokedByOwner || status === "deprecated") && wordsFor(stopped) === reason;
  return `${act}${reason && isOwn ? ` (“${reason}”)` : ""}, so a change waits for review.`;
}

/** Why a version is pending, deprecated or revoked, by what has really become of the others. */
export function explainVersion(version: VersionFacts, all: VersionFacts[]): string | null {
  const { number, status, reason, wasActive, revokedByOwner } = version;
  const stopped = status === "pending" && stoppedByOwner(all);
  if (stopped) return whyStopped(stopped);
  if (reason !== "superseded" || revokedByOwner) return wordsFor(version);
  const successor = all.find((one) => one.number > number && (one.wasActive || !wasActive));
  if (successor)
    return `Version ${successor.number} took its place${wasActive ? "" : " in review"}.`;
  return version.deprecatedByOwner ? WORDS.rolled_back : WORDS.superseded;
}

/** Whether a version waits for more than its source's setting. */
export function needsCare({ reason }: VersionFacts, all: VersionFacts[]): boolean {
  return reason !== "review" || stoppedByOwner(all) !== undefined;
}

/** The one in use before it, or a change would ride past review behind one that was never seen. */
export function comparedWith({ number }: VersionFacts, all: VersionFacts[]): number | null {
  const earlier = all.filter((one) => one.number < number && one.wasActive);
  return (earlier.find(({ status }) => status === "active") ?? earlier.at(-1))?.number ?? null;
}
