export type Search = { at: number; candidates: string[] };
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

function noteCall<S extends Search>(recent: Followed<S>[], call: Call): void {
  const offering = recent.filter(
    ({ search }) =>
      call.at - search.at <= CALL_WINDOW_MS && search.candidates.includes(call.toolId),
  );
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

/** Pairs each search of one run with the calls that it led to. `steps` are oldest first. */
export function followSearches<S extends Search>(steps: (S | Call)[]): Sequel<S>[] {
  const sequels: Followed<S>[] = [];
  /** The last step, if it was a search. */
  let previous: Followed<S> | undefined;
  for (const step of steps) {
    if (previous) previous.movedOn = true;
    if ("toolId" in step) {
      noteCall(sequels.slice(-REMEMBERED_SEARCHES), step);
      previous = undefined;
    } else {
      previous = { search: step, used: false, usedFirst: false, movedOn: false, previous };
      sequels.push(previous);
    }
  }
  for (const sequel of sequels) if (sequel.rank) creditRewordings(sequel);
  return sequels.map(({ previous: _, ...sequel }) => sequel);
}
