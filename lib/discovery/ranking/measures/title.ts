import { heldBy, listedIn, type Profile, shareOf } from "../profile";
import { OWN_ACCOUNT } from "../query";
import type { Measures } from "../weights";
import { isPlural, termsOf } from "../words";
import type { Contest } from "./contest";

/** Verbs that so many names have that leaving them unsaid means nothing. */
const ROUTINE_VERBS = new Set(
  termsOf("add create delete find get list post remove retrieve search set update"),
);
const SITE_WIDE = termsOf("admin administrator enterprise");
const PEOPLE = termsOf(
  "assignee collaborator contributor follower member participant people user watcher",
);
const DEFINITE = new Set<string | undefined>(["the", "this", "that", "my", "our"]);
const MOST_NAME_UNSAID = 6;
const MOST_SUMMARY_UNSAID = 3;
const MOST_PAIRS = 2;

/** In a large API, `delete-branch` differs from `delete-branch-protection` by what goes unsaid. */
export function byWording({ ask, subjects }: Contest, profile: Profile): Measures {
  const { nameWords, nameTerms, summaryWords, summaryTerms, titleTerms, object } = profile;
  const name = { said: 0, all: 0, unsaid: 0 };
  for (const [term, rarity] of nameTerms) {
    name.all += rarity;
    if (ask.terms.has(term)) name.said += rarity;
    else if (!ROUTINE_VERBS.has(term)) name.unsaid++;
  }
  let summaryUnsaid = 0;
  for (const [term, rarity] of summaryTerms) if (!ask.terms.has(term)) summaryUnsaid += rarity;
  return {
    nameSaid: name.said / (name.all || 1),
    nameUnsaid: Math.min(MOST_NAME_UNSAID, name.unsaid),
    nameLength: Math.log1p(nameWords.length),
    summarySaid: shareOf(summaryWords, (word) => ask.words.has(word)),
    summaryUnsaid: Math.min(MOST_SUMMARY_UNSAID, summaryUnsaid),
    sameObject: subjects[0] !== undefined && heldBy(subjects[0], listedIn(object)),
    subjectsInTitle: shareOf(subjects, (subject) => heldBy(subject, titleTerms)),
    wordPairs: Math.min(MOST_PAIRS, ask.pairs.filter((pair) => titleTerms.has(pair)).length),
  };
}

/** Whether the request wants one thing or many, and one that exists or a new one. */
export function byNumber({ ask, spoken }: Contest, profile: Profile): Measures {
  const { tool, action, isOfMany, nameWords, summaryWords, nameTerms, titleTerms } = profile;
  const { object } = tool.outline;
  const isSaidPlural = (word: string): boolean => ask.words.has(word) && isPlural(word);
  const at = spoken.indexOf(object);
  const isNumbered = at >= 0 && /^\d/.test(spoken[at + 1] ?? "");
  const exists = isNumbered || DEFINITE.has(spoken[at - 1]) || DEFINITE.has(spoken[at - 2]);
  return {
    listForMany:
      (titleTerms.has("list") || nameTerms.has("all")) &&
      (nameWords.some(isSaidPlural) || summaryWords.some(isSaidPlural)),
    listForOne: ask.isAboutOne && titleTerms.has("list"),
    objectsSaid: isSaidPlural(object),
    getsTheOne: exists && action === "read" && !isOfMany,
    actsOnTheNumbered: isNumbered && action !== "create" && !isOfMany,
    createsWhatExists: exists && action === "create",
    peopleForWho: spoken[0] === "who" && PEOPLE.some((term) => titleTerms.has(term)),
  };
}

/** Whose things: the caller's own, anyone's, or the whole site's. */
export function byScope({ ask }: Contest, { tool, titleTerms, needs }: Profile): Measures {
  const { isPersonal } = ask.intent;
  const isOwn = OWN_ACCOUNT.some((term) => titleTerms.has(term));
  const isSiteWide = SITE_WIDE.some((term) => titleTerms.has(term) && !ask.terms.has(term));
  return {
    ownForMine: isPersonal && isOwn,
    ownUnasked: !isPersonal && isOwn,
    mineNeedsNothing: isPersonal && needs.length === 0 && !isSiteWide,
    siteWideUnasked: isSiteWide,
    deprecated: tool.outline.isDeprecated,
  };
}
