import { formatCount } from "@/components/ui/format";
import type { ErrorCode } from "@/lib/platform/errors";
import type { Explanation, SearchFate } from "@/lib/runs/explanation";
import type { TraceEvent } from "@/lib/traces/event";

/** The ids of the searches that gave the tool as one line, without its schema. */
export function briefOffersOf(events: readonly TraceEvent[], toolId: string): Set<string> {
  const offers = events.filter(
    ({ stage, detail }) =>
      stage === "search" && detail.candidates?.some(({ id, brief }) => brief && id === toolId),
  );
  return new Set(offers.map(({ requestId }) => requestId));
}

/** The short answer to "why was it not offered?". */
export function answerOf(
  explanation: Explanation,
  briefCount: number,
): {
  title: string;
  text: string;
  offered: boolean;
} {
  const { eligible, direct, offeredCount, searchCount, refusedCount, turnedAwayCount } =
    explanation;
  const searches = formatCount(searchCount, "search", "searches");
  if (!eligible) {
    return {
      offered: false,
      title: "It was not in the run's snapshot",
      text: "To this run it did not exist. These are the rules as they stood when the run started.",
    };
  }
  if (direct) {
    return {
      offered: true,
      title: "It was given upfront",
      text: "It is one of the agent's direct tools. The model already had it, so search leaves it out.",
    };
  }
  if (offeredCount > 0) {
    const isOnlyBrief = briefCount >= offeredCount;
    return {
      offered: true,
      title: isOnlyBrief ? "It was offered, as one line" : "It was offered",
      text: `It was returned by ${offeredCount} of the run's ${searches}.${isOnlyBrief ? " No search fetched its schema." : ""}`,
    };
  }
  if (searchCount > refusedCount) {
    const refused = refusedCount > 0 ? `, and had ${refusedCount} refused` : "";
    return {
      offered: false,
      title: "It was eligible, but no search returned it",
      text: `The run made ${searches}${refused}.`,
    };
  }
  if (refusedCount > 0) {
    return {
      offered: false,
      title: `It was eligible, but ${searchCount > 1 ? "every search" : "the run's one search"} was refused`,
      text: "A search that is refused offers no tool at all.",
    };
  }
  return turnedAwayCount > 0
    ? {
        offered: false,
        title: "It was eligible, but no search got through",
        text: `The run had ${formatCount(turnedAwayCount, "request")} turned away. The timeline says why.`,
      }
    : {
        offered: false,
        title: "It was eligible, but no search is on record",
        text: "Only a search offers a tool that is not direct. One that was malformed, or too large to read, is not traced.",
      };
}

const REFUSALS: Partial<Record<ErrorCode, string>> = {
  run_expired: "The search was refused, because the run had expired.",
  rate_limited: "The search was refused, because a rate limit was used up.",
  cancelled: "The caller stopped waiting before the search was answered.",
};

function today({ rankToday }: SearchFate): string {
  if (rankToday === undefined) return "";
  return rankToday === null
    ? " With today's cards this query does not find it: add the request's words to its card."
    : ` With today's cards this query ranks it number ${rankToday}.`;
}

export function describeFate(
  search: SearchFate,
  { isBrief, isLookUp }: Record<"isBrief" | "isLookUp", boolean>,
): string {
  if (isLookUp && search.fate === "below_cut") return "This only fetched another tool's schema.";
  const { fate, rank, returned, filtered, refusal } = search;
  const domain = filtered ? ", or was outside the domain that the search asked for" : "";
  const words: Record<typeof fate, string> = {
    offered: `Offered as number ${rank} of ${returned}${isBrief ? ", as one line without its schema" : ""}.`,
    below_cut: `It ranked below the ${formatCount(returned, "tool")} returned${domain}.`,
    over_budget: `It ranked number ${rank}, and was dropped to fit the token budget.`,
    nothing_relevant: `It did not fit the request well enough${rank ? `, and was nearest miss number ${rank}` : ""}.`,
    source_down: "Its source was down, so search left it out.",
    withdrawn: "The run's version had been revoked or was past its sunset.",
    ruled_out: "The user had lost the tool since the run started.",
    digest_mismatch: "It was found, and withheld because its definition did not match its digest.",
    search_failed: "No ranker worked for this search, or its definitions could not be read.",
    fallback_only: "The agent lists it only as a fallback, and this search worked.",
    refused: (refusal && REFUSALS[refusal]) ?? "The search was refused.",
  };
  return words[fate] + today(search);
}
