import { ROUTINE_TERMS } from "../actions";
import { similarityOf, wordShareOf } from "../match";
import { rarityOf } from "../members";
import { heldBy, type Profile, shareOf } from "../profile";
import type { Concept } from "../query";
import type { Measures } from "../weights";
import type { Contest } from "./contest";

/** Being the closest of tools that are all far away counts for little. */
const LEAST_BEST = 0.3;

/** The model stands in for a thesaurus: it says how near each word of the title is to the request. */
export function byMeaning(contest: Contest, { tool, nameTerms }: Profile): Measures {
  const similarity = similarityOf(contest, tool.slot);
  if (similarity === undefined) return {};
  let [nearestUnsaid, farthestInName] = [0, tool.titleWords?.length ? 1 : 0];
  for (const word of tool.titleWords ?? []) {
    if (contest.ask.terms.has(word.term) || ROUTINE_TERMS.has(word.term)) continue;
    const near = Math.max(0, contest.ofWord(word.row));
    nearestUnsaid = Math.max(nearestUnsaid, near);
    if (nameTerms.has(word.term)) farthestInName = Math.min(farthestInName, near);
  }
  return {
    similarity,
    shareOfBest: similarity / Math.max(contest.bestSimilarity, LEAST_BEST),
    summaryLead: Math.max(0, contest.ofSummary(tool.slot) - similarity),
    nearestUnsaid,
    farthestInName,
  };
}

function rarityOfConcept({ senses }: Concept): number {
  return senses.reduce((highest, { rarity }) => Math.max(highest, rarity), 0);
}

export function byWords(contest: Contest, { tool, terms }: Profile): Measures {
  const { ask, words, members } = contest;
  const bm25 = wordShareOf(contest, tool.slot);
  const held = (concept: Concept): number => heldBy(concept, terms);
  return {
    bm25,
    bm25WithoutVector: similarityOf(contest, tool.slot) === undefined && bm25,
    bm25Unscaled: Math.log1p((words[tool.slot] ?? 0) / rarityOf(members, 1)),
    coverage: shareOf(ask.concepts, held),
    rareCoverage: shareOf(ask.concepts, held, rarityOfConcept),
    // A tool that says more about itself tends to serve more requests, and BM25 holds it back.
    breadth: Math.log1p(tool.terms.length),
  };
}
