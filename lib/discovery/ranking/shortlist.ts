import { ROUTINE_TERMS } from "./actions";
import { onlyLooks } from "./intent";
import { type Match, type Meaning, matchAsk, mostPromising } from "./match";
import { type Contest, contestOf } from "./measures/contest";
import { type Members, membersNamed } from "./members";
import { type Profile, profilesOf, shareOf } from "./profile";
import type { Ask, Query } from "./query";
import { redirectingTools } from "./redirect";
import type { IndexedTool } from "./tool-index";

/** The tools worth the dearer signals, and each ask of a query among them. */
export interface Shortlist {
  pool: Profile[];
  /** The tools that the request is the id or name of, or mentions by one, each with its bonus. */
  named: Map<IndexedTool, number>;
  contests: [whole: Contest, ...parts: Contest[]];
}

const MOST_PROMISING = 40;
/** The plainest few of so many more go on too. */
const RUNNERS_UP = 110;
const FEW = 10;
/** Later words of a first sentence tend to be remarks. */
const TITLE_TERMS = 8;
/** More than all the other signals together. */
const EXACT_NAME = 10;
const MENTIONED_NAME = 1;
const IDENTIFIER = /[\w./-]*(?:[a-z][A-Z]|\w[_./-]\w)[\w./-]*\w/g;

function namedTools(members: Members, text: string): Shortlist["named"] {
  const whole = text.replace(/^["'`]|["'`]$/g, "");
  const mentioned = (text.match(IDENTIFIER) ?? []).flatMap((name) => membersNamed(members, name));
  const bonuses = new Map(mentioned.slice(0, MOST_PROMISING).map((tool) => [tool, MENTIONED_NAME]));
  for (const tool of membersNamed(members, whole).slice(0, MOST_PROMISING)) {
    // Names are matched in any case, so one that is exact to the letter goes first.
    bonuses.set(tool, EXACT_NAME * (tool.id === whole || tool.name === whole ? 2 : 1));
  }
  return bonuses;
}

/**
 * The tools of the right class whose titles the ask says most of. A plain operation has few words to
 * match, so in a large API its longer relatives would crowd it out.
 */
function plainestOf({ intent, terms }: Ask, tools: IndexedTool[]): IndexedTool[] {
  const fits = ({ sideEffect }: IndexedTool): boolean =>
    !intent.action || sideEffect === "unknown" || onlyLooks(intent) === (sideEffect === "read");
  const said = (term: string): number =>
    terms.has(term) ? 1 : Number(ROUTINE_TERMS.has(term)) / 2;
  return tools
    .filter(fits)
    .map((tool) => {
      const title = tool.outline.titleTerms.split(" ", TITLE_TERMS);
      const distinct = title.filter((term, at) => title.indexOf(term) === at);
      return { tool, share: shareOf(distinct, said) };
    })
    .sort((left, right) => right.share - left.share)
    .slice(0, FEW)
    .map(({ tool }) => tool);
}

function poolOf(whole: Match, parts: Match[], named: Iterable<IndexedTool>): Profile[] {
  const { members, ask } = whole;
  const promising = mostPromising(whole, MOST_PROMISING + RUNNERS_UP);
  const found = [
    ...named,
    ...promising.slice(0, MOST_PROMISING),
    ...plainestOf(ask, promising.slice(MOST_PROMISING)),
    ...parts.flatMap((part) => mostPromising(part, FEW)),
    ...redirectingTools(whole, FEW),
  ];
  const pointedAt = found
    .flatMap((tool) => tool.card?.useInstead ?? [])
    .flatMap((id) => membersNamed(members, id).filter((tool) => tool.id === id));
  return profilesOf(members, [...new Set([...found, ...pointedAt])]);
}

export function shortlistFor(members: Members, query: Query, meaning?: Meaning): Shortlist {
  const whole = matchAsk(members, query.whole, meaning);
  const parts = query.parts.map((part) => matchAsk(members, part, meaning));
  const named = namedTools(members, query.text);
  const pool = poolOf(whole, parts, named.keys());
  const contests = parts.map((part) => contestOf(part, pool));
  return { pool, named, contests: [contestOf(whole, pool), ...contests] };
}
