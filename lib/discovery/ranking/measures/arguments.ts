import { onlyLooks } from "../intent";
import { heldBy, type Profile, shareOf } from "../profile";
import type { Concept } from "../query";
import type { Measures } from "../weights";
import type { Contest } from "./contest";

const SEARCH_TEXT = new Set(["q", "queri", "search", "keyword", "search term", "search queri"]);

/** Much of what a tool does is in its arguments: an edit closes, renames and reassigns. */
export function byArguments(contest: Contest, profile: Profile): Measures {
  const { ask, verb, subjects, setByVerb } = contest;
  const {
    action,
    writes,
    isOfMany,
    titleTerms,
    options,
    optionTerms,
    valueTerms,
    needs,
    idsNeeded,
  } = profile;
  const isUnsaid = (terms: string[]): boolean =>
    terms.length > 0 && !terms.some((term) => ask.terms.has(term));
  const asValue = (concept: Concept): number =>
    heldBy(concept, titleTerms) ? 0 : heldBy(concept, valueTerms);
  const asOption = (concept: Concept): number =>
    heldBy(concept, titleTerms)
      ? 0
      : Math.max(heldBy(concept, optionTerms), heldBy(concept, valueTerms));
  const looks = onlyLooks(ask.intent);
  const edits = !looks && writes && action !== "create" && action !== "delete";
  const optionSaid = (edits || isOfMany) && Math.max(0, ...subjects.map(asOption));
  return {
    valuesSaid: shareOf(subjects, asValue),
    setsVerb: edits && verb !== undefined && asOption(verb),
    setsVerbsArgument: edits && setByVerb.some(options.has),
    argumentSaid: (edits || isOfMany) && ask.pairs.some(options.has),
    setsSubject: edits && optionSaid,
    filtersBySubject: looks && isOfMany && optionSaid,
    // A longer relative, such as a comment's attachment, needs ids that the request never mentions.
    needsUnsaid: needs.filter(isUnsaid).length,
    idsUnsaid: idsNeeded.filter(isUnsaid).length,
    takesTheNumber: idsNeeded.length > 0 && /\d/.test(ask.text),
  };
}

/** A request that gives a name has to find the id first. */
export function byLookup({ ask, idsWanted }: Contest, profile: Profile): Measures {
  if (!ask.namesSomething) return {};
  const { nameTerms, titleTerms, needs } = profile;
  const needsText = needs.some((terms) => SEARCH_TEXT.has(terms.join(" ")));
  const searches = needsText || nameTerms.has("search");
  return {
    searches,
    searchesByText: needsText,
    findsWantedId: searches && idsWanted.some(titleTerms.has),
  };
}
