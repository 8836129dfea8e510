/** `isLookUp`: its words were only the id of a tool, to get that tool's schema. */
export type Search = { at: number; candidates: string[]; isLookUp?: boolean };
export type Call = { at: number; toolId: string; succeeded: boolean };

/** What came of a search. */
export interface Sequel<S extends Search> {
  search: S;
  /** Whether the agent tried any candidate, or the first; a call that was refused counts. */
  used: boolean;
  usedFirst: boolean;
  /** Whether the agent did anything at all after it. */
  movedOn: boolean;
  /** The tool that then did the job. */
  calledId?: string;
  /** Its place in the answer, from 1; unset if only a reworded search offered it. */
  rank?: number;
}

/** Long enough for an approval, and short enough that a run's next task is not taken for this one. */
const CALL_WINDOW_MS = 30 * 60_000;
const REWORDING_WINDOW_MS = 2 * 60_000;
const MOST_REWORDINGS = 3;
/** A call is traced back over this many searches, which keeps a long run linear. */
const REMEMBERED_SEARCHES = 50;

type Followed<S extends Search> = Sequel<S> & { previous?: Followed<S> };

function offersOf<S extends Search>(
  sequels: Followed<S>[],
  toolId: string,
  at: number,
): Followed<S>[] {
  return sequels
    .slice(-REMEMBERED_SEARCHES)
    .filter(({ search }) => at - search.at <= CALL_WINDOW_MS && search.candidates.includes(toolId));
}

/** Such a step is on the way from the search that listed the tool to its call. */
function fetchesOffered<S extends Search>(sequels: Followed<S>[], step: S): boolean {
  const [toolId] = step.candidates;
  return Boolean(step.isLookUp && toolId && offersOf(sequels, toolId, step.at).length > 0);
}

function noteCall<S extends Search>(sequels: Followed<S>[], call: Call): void {
  const offering = offersOf(sequels, call.toolId, call.at);
  for (const sequel of offering) {
    sequel.used = true;
    sequel.usedFirst ||= sequel.search.candidates[0] === call.toolId;
  }
  const latest = offering.at(-1);
  if (!latest || !call.succeeded) return;
  // Of several candidates that were called, the others are likely steps on the way to the best.
  const rank = latest.search.candidates.indexOf(call.toolId) + 1;
  if (rank < (latest.rank ?? Number.POSITIVE_INFINITY)) {
    Object.assign(latest, { rank, calledId: call.toolId });
  }
}

/** The searches that came to nothing just before one that worked were its earlier wordings. */
function creditRewordings<S extends Search>(worked: Followed<S>): void {
  let missed = worked.previous;
  for (let count = 0; missed && !missed.used && count < MOST_REWORDINGS; count++) {
    if (worked.search.at - missed.search.at > REWORDING_WINDOW_MS) return;
    missed.calledId = worked.calledId;
    missed = missed.previous;
  }
}

/**
 * Pairs each search of one run with the calls that it led to. `steps` are oldest first. A look-up
 * has no wording to learn from, so it has no sequel.
 */
export function followSearches<S extends Search>(steps: (S | Call)[]): Sequel<S>[] {
  const sequels: Followed<S>[] = [];
  /** The last step, if it was a search. */
  let previous: Followed<S> | undefined;
  for (const step of steps) {
    if (!("toolId" in step) && fetchesOffered(sequels, step)) continue;
    if (previous) previous.movedOn = true;
    if ("toolId" in step) {
      noteCall(sequels, step);
      previous = undefined;
    } else {
      previous = { search: step, used: false, usedFirst: false, movedOn: false, previous };
      sequels.push(previous);
    }
  }
  for (const sequel of sequels) if (sequel.rank) creditRewordings(sequel);
  return sequels
    .filter(({ search }) => !search.isLookUp)
    .map(({ previous: _, ...sequel }) => sequel);
}
