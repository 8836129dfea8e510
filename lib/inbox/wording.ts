import type { Platform } from "@/lib/platform/platform";
import { plainForm } from "@/lib/platform/text";

function shortHash(ctx: Platform, ...parts: string[]): string {
  return ctx.keyring.hash(["inbox", ...parts]).slice(0, 24);
}

/** Keyed, so that a wording can be counted and dismissed without being kept. */
export function wordingHashOf(ctx: Platform, query: string): string {
  return shortHash(ctx, plainForm(query));
}

export function missedId(wordingHash: string): string {
  return `missed_${wordingHash}`;
}

export function phraseId(ctx: Platform, wordingHash: string, toolId: string): string {
  return `phrase_${shortHash(ctx, wordingHash, toolId)}`;
}

export function confusionId(ctx: Platform, firstId: string, calledId: string): string {
  return `confusion_${shortHash(ctx, firstId, calledId)}`;
}
