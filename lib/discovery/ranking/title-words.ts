import { stem } from "porter2";
import type { Vector } from "./vector";
import { createVectorTable, setVector, type VectorTable } from "./vector-table";

/** A word of some tools' names or first sentences. */
export interface TitleWord {
  word: string;
  term: string;
  /** Where its vector is. */
  row: number;
  uses: number;
}

/** One vector for each word, however many tools have it, for as long as any does. */
export interface TitleWords {
  byWord: Map<string, TitleWord>;
  vectors: VectorTable;
  freeRows: number[];
}

export function createTitleWords(): TitleWords {
  return { byWord: new Map(), vectors: createVectorTable(), freeRows: [] };
}

/** Undefined, and nothing is held, unless each word has a vector. */
export function holdWords(
  all: TitleWords,
  words: string[],
  vectors: ReadonlyMap<string, Vector>,
): TitleWord[] | undefined {
  if (!words.every((word) => vectors.has(word))) return undefined;
  return words.map((word) => {
    let held = all.byWord.get(word);
    if (!held) {
      held = { word, term: stem(word), row: all.freeRows.pop() ?? all.vectors.rows, uses: 0 };
      setVector(all.vectors, held.row, vectors.get(word) as Vector);
      all.byWord.set(word, held);
    }
    held.uses++;
    return held;
  });
}

export function releaseWords(all: TitleWords, words: TitleWord[] = []): void {
  for (const held of words) {
    if (--held.uses > 0) continue;
    all.byWord.delete(held.word);
    all.freeRows.push(held.row);
  }
}
