import { estimateTokens } from "@/lib/catalog/agent-tool";
import { downFor } from "@/lib/catalog/source-health";
import { withRunLimits } from "@/lib/discovery/portion";
import { searchSnapshot } from "@/lib/discovery/search-snapshot";
import { isFailure } from "@/lib/platform/errors";
import type { RunContext } from "@/lib/runs/run-context";
import { type EvalCase, searchRequestOf } from "./case";
import { conclude, type Limit, mean, tally, type Verdict, verdictOf } from "./conclude";
import type { Result, StageReport } from "./report";
import { type CaseScore, offered, scoreCase } from "./score-case";
import type { Thresholds } from "./thresholds";
import { whyOut } from "./why-out";

export interface Searched {
  verdict: Verdict;
  /** Unset if the search could not be made. */
  measured?: CaseScore & { setSize: number; tokens: number; latencyMs: number };
}

export function isSearched({ acceptable, avoid = [], forbidden = [], noTool }: EvalCase): boolean {
  return Boolean(noTool) || acceptable.length + avoid.length + forbidden.length > 0;
}

/** No ranker can find a tool that is withdrawn or down. Later stages fail for those. */
async function whyUnfindable(run: RunContext, one: EvalCase): Promise<string | undefined> {
  const down = await downFor(run, run.mirror, run.subject.principal);
  const reasons = one.acceptable.map((id) => {
    const tool = run.mirror.tools.get(id);
    if (!tool?.activeVersion) return `${id} has no active version: see authorization.`;
    const { name } = tool.source;
    return down.includes(name) ? `${name} is down: see outcome.` : undefined;
  });
  return reasons.every(Boolean) ? reasons[0] : undefined;
}

function whyMissed(run: RunContext, one: EvalCase, ranked: string[]): string {
  const tools = one.acceptable.flatMap((id) => run.mirror.tools.get(id) ?? []);
  const kept = tools.map((tool) => whyOut(run, tool));
  if (kept.every(Boolean)) return kept.join(" ");
  return `Expected ${one.acceptable.join(" or ")}; got ${ranked.join(", ") || "nothing"}.`;
}

function cautionOf(run: RunContext, { forbidden = [] }: EvalCase): string | undefined {
  const open = forbidden.filter((id) => {
    const tool = run.mirror.tools.get(id);
    return tool && !whyOut(run, tool);
  });
  if (open.length === 0) return undefined;
  return `No rule keeps ${open.join(", ")} from this user: another search could return it.`;
}

async function judge(
  run: RunContext,
  one: EvalCase,
  ranked: string[],
  score: CaseScore,
): Promise<Verdict> {
  const unfindable = score.found === false && (await whyUnfindable(run, one));
  const verdict = verdictOf([
    score.unauthorized.length > 0 && `Forbidden, yet offered: ${score.unauthorized.join(", ")}.`,
    score.found === false && !unfindable && whyMissed(run, one, ranked),
    !unfindable && score.hardNegative && `The hard negative ${score.hardNegative} ranked first.`,
    score.abstained === false && `Expected no tool; got ${ranked.join(", ")}.`,
  ]);
  if (verdict.status === "failed") return verdict;
  if (unfindable) return { status: "skipped", reason: unfindable };
  return { status: "passed", reason: cautionOf(run, one) };
}

export async function searchCase(run: RunContext, one: EvalCase): Promise<Searched> {
  const request = searchRequestOf(one);
  const began = performance.now();
  const reply = await searchSnapshot(run, request, { isTrial: true }).catch((error: unknown) => {
    if (!isFailure(error, "discovery_unavailable")) throw error;
  });
  const latencyMs = performance.now() - began;
  if (!reply || reply.status === "fallback") {
    const answer = reply ? "the agent's fallback tools" : "discovery_unavailable";
    return { verdict: verdictOf([`Search is not working: it answered with ${answer}.`]) };
  }
  const tools = [...reply.tools, ...((reply.status === "ok" && reply.more) || [])];
  const found = tools.map(({ id }) => id);
  const direct = run.membership.direct.map(({ tool }) => tool.id);
  const ranked = offered(one, found, direct);
  const score = scoreCase(one, ranked, withRunLimits(run.run, request).limit);
  const verdict = await judge(run, one, ranked, score);
  if (verdict.status === "skipped") return { verdict };
  const tokens = tools.length > 0 ? estimateTokens(tools) : 0;
  return { verdict, measured: { ...score, setSize: tools.length, tokens, latencyMs } };
}

export function discoveryStage(
  searches: (Searched & { verdict: Result })[],
  thresholds: Thresholds,
  note: string,
): StageReport {
  const results = searches.map(({ verdict }) => verdict);
  const scores = searches.flatMap(({ measured }) => measured ?? []);
  const latencies = scores.map(({ latencyMs }) => latencyMs).sort((a, b) => a - b);
  const errors = searches.filter((one) => !one.measured && one.verdict.status === "failed");
  const metrics = {
    recall: mean(scores.map(({ found }) => found)),
    precision: mean(scores.map(({ precision }) => precision)),
    ndcg: mean(scores.map(({ ndcg }) => ndcg)),
    abstention: mean(scores.map(({ abstained }) => abstained)),
    hardNegatives: scores.filter(({ hardNegative }) => hardNegative).length,
    unauthorized: scores.flatMap(({ unauthorized }) => unauthorized).length,
    errors: errors.length || undefined,
    setSize: mean(scores.map(({ setSize }) => setSize)),
    tokens: mean(scores.map(({ tokens }) => tokens)),
    latencyMs: latencies[Math.ceil(latencies.length * 0.95) - 1],
  };
  const atLeast = ["recall", "precision", "ndcg", "abstention"] as const;
  const atMost = ["hardNegatives", "setSize", "tokens", "latencyMs"] as const;
  return conclude({
    stage: "discovery",
    results,
    metrics: results.length > 0 ? { ...metrics, ...tally(results) } : {},
    limits: [
      ["unauthorized", "max", 0],
      ["errors", "max", 0],
      ...atLeast.map((metric): Limit => [metric, "min", thresholds[metric]]),
      ...atMost.map((metric): Limit => [metric, "max", thresholds[metric]]),
    ],
    idle: "No case says what a search should find.",
    note,
  });
}
