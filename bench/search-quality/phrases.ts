import { existsSync } from "node:fs";
import path from "node:path";
import { sourceAndName } from "@/lib/discovery/ranking/wording";
import { type LabelledSet, linesOf, REQUESTS } from "./sets";

/** By a tool's name at its source. */
export type Phrases = Map<string, string[]>;

/** Reads lines of `name | phrase | phrase`, if there is such a file. */
export function readPhrases(file: string): Phrases | undefined {
  if (!existsSync(file)) return undefined;
  const rows = linesOf(file).map((line) => line.split("|").map((cell) => cell.trim()));
  return new Map(rows.map(([name = "", ...phrases]) => [name, phrases]));
}

export function draftedPhrases(api: string): Phrases | undefined {
  return readPhrases(path.join(REQUESTS, "phrases", `${api}.txt`));
}

export function withDrafts(
  set: LabelledSet,
  phrases: Phrases,
  change = (own: string[], _at: number): string[] => own,
): LabelledSet {
  const documents = set.documents.map((document, at) => {
    const own = change(phrases.get(sourceAndName(document.id)[1]) ?? [], at);
    return { ...document, card: own.length > 0 ? { phrases: own } : null };
  });
  return { ...set, documents };
}
