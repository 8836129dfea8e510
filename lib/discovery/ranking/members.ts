import { byId } from "@/lib/platform/page";
import type { Term } from "./term-index";
import { domainKey, type IndexedTool, type ToolIndex, toolsNamed } from "./tool-index";
import { FIELDS } from "./wording";

/** The documents that one search may see, and the only source of statistics for it. */
export interface Members {
  index: ToolIndex;
  slots: Uint32Array;
  /** One at each member's slot. */
  mask: Uint8Array;
  /** Of each field, among the members that have it. */
  averageLengths: number[];
  /** Filled in as terms come up. */
  frequencies: Map<Term, number>;
  /** Those whose card points to another tool; filled in on first use. */
  redirecting?: IndexedTool[];
}

/** A shorter list of postings is counted again, which keeps a membership small. */
const WORTH_REMEMBERING = 512;

export function membersOf(index: ToolIndex, slots: Uint32Array): Members {
  const mask = new Uint8Array(index.tools.length);
  const totals = new Float64Array(FIELDS.length);
  const having = new Float64Array(FIELDS.length);
  const { fieldLengths } = index.words;
  for (let at = 0; at < slots.length; at++) {
    const slot = slots[at] ?? 0;
    mask[slot] = 1;
    for (let field = 0; field < FIELDS.length; field++) {
      const length = fieldLengths[slot * FIELDS.length + field] ?? 0;
      if (length === 0) continue;
      totals[field] = (totals[field] ?? 0) + length;
      having[field] = (having[field] ?? 0) + 1;
    }
  }
  const averageLengths = FIELDS.map((_, field) => (totals[field] || 1) / (having[field] || 1));
  return { index, slots, mask, averageLengths, frequencies: new Map() };
}

export function inDomain(members: Members, domain: string | undefined): Members {
  const { index, slots } = members;
  const key = domainKey(domain);
  if (!key) return members;
  return membersOf(
    index,
    slots.filter((slot) => index.tools[slot]?.card?.domain === key),
  );
}

/** How many members hold the term. */
export function frequencyOf({ index, mask, frequencies }: Members, text: string): number {
  const term = index.words.terms.get(text);
  if (!term) return 0;
  const known = frequencies.get(term);
  if (known !== undefined) return known;
  let frequency = 0;
  for (let at = 0; at < term.end; at += 2) frequency += mask[term.postings[at] ?? 0] ?? 0;
  if (term.end > WORTH_REMEMBERING) frequencies.set(term, frequency);
  return frequency;
}

export function rarityOf({ slots }: Members, frequency: number): number {
  return Math.log(1 + (slots.length - frequency + 0.5) / (frequency + 0.5));
}

export function membersNamed({ index, mask }: Members, name: string): IndexedTool[] {
  return toolsNamed(index, name)
    .filter((tool) => mask[tool.slot])
    .sort(byId);
}

/** The members with the `count` highest scores above zero, best first, ties by id. */
export function bestMembers(members: Members, scores: Float32Array, count: number): IndexedTool[] {
  const { slots, index } = members;
  const best: IndexedTool[] = [];
  let lowest = Number.MIN_VALUE;
  for (let at = 0; at < slots.length; at++) {
    const slot = slots[at] ?? 0;
    const score = scores[slot] ?? 0;
    if (score < lowest) continue;
    const tool = index.tools[slot];
    if (!tool) continue;
    const lastAhead = best.findLastIndex((other) => {
      const otherScore = scores[other.slot] ?? 0;
      return otherScore > score || (otherScore === score && other.id < tool.id);
    });
    best.splice(lastAhead + 1, 0, tool);
    if (best.length > count) best.pop();
    if (best.length === count) lowest = scores[best[count - 1]?.slot ?? 0] ?? 0;
  }
  return best;
}
