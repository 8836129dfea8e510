import { byId } from "@/lib/platform/page";
import type { Term } from "./term-index";
import { domainKey, type IndexedTool, type ToolIndex, toolsNamed } from "./tool-index";
import { BITS_PER_COUNT, FIELDS, HIGHEST_COUNT } from "./wording";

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
  /** The slots of those whose card has phrases; filled in on first use. */
  phrased?: Uint32Array;
}

/** A shorter list of postings is counted again, which keeps a membership small. */
const WORTH_REMEMBERING = 128;
const IN_PHRASES = HIGHEST_COUNT << (FIELDS.indexOf("phrases") * BITS_PER_COUNT);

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

/** Whether a member has the term anywhere but in a card's phrases. */
export function isDefinedBy({ index, mask }: Members, text: string): boolean {
  const { postings, end } = index.words.terms.get(text) ?? { postings: [], end: 0 };
  for (let at = 0; at < end; at += 2) {
    if (mask[postings[at] ?? 0] && (postings[at + 1] ?? 0) & ~IN_PHRASES) return true;
  }
  return false;
}

export function phrasedSlots(members: Members): Uint32Array {
  const { slots, index } = members;
  members.phrased ??= slots.filter((slot) => index.tools[slot]?.card?.phrases.length);
  return members.phrased;
}

export function rarityOf({ slots }: Members, frequency: number): number {
  return Math.log(1 + (slots.length - frequency + 0.5) / (frequency + 0.5));
}

export function membersNamed({ index, mask }: Members, name: string): IndexedTool[] {
  return toolsNamed(index, name)
    .filter((tool) => mask[tool.slot])
    .sort(byId);
}

const BANDS = 256;
const BANDS_A_POINT = 64;

/** A score above zero that at least `count` members reach, if so many have one, and few more. */
function roughFloorOf(slots: Uint32Array, scores: Float32Array, count: number): number {
  const inBand = new Uint32Array(BANDS);
  for (let at = 0; at < slots.length; at++) {
    const band = Math.min(BANDS - 1, Math.floor((scores[slots[at] ?? 0] ?? 0) * BANDS_A_POINT));
    inBand[band] = (inBand[band] ?? 0) + 1;
  }
  let band = BANDS;
  for (let above = 0; above < count && band > 0; ) above += inBand[--band] ?? 0;
  return Math.max(Number.MIN_VALUE, band / BANDS_A_POINT);
}

/** The members with the `count` highest scores above zero, best first, ties by id. */
export function bestMembers(members: Members, scores: Float32Array, count: number): IndexedTool[] {
  const { slots, index } = members;
  const best: IndexedTool[] = [];
  const cut = (): void => {
    best.sort(
      (left, right) => (scores[right.slot] ?? 0) - (scores[left.slot] ?? 0) || byId(left, right),
    );
    best.length = Math.min(best.length, count);
  };
  let lowest = roughFloorOf(slots, scores, count);
  for (let at = 0; at < slots.length; at++) {
    const slot = slots[at] ?? 0;
    const tool = (scores[slot] ?? 0) >= lowest && index.tools[slot];
    if (!tool || best.push(tool) < 4 * count) continue;
    cut();
    lowest = scores[best[count - 1]?.slot ?? 0] ?? 0;
  }
  cut();
  return best;
}
