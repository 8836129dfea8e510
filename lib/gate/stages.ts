// The console and the CLI both word a report from this, so it imports nothing.

export const GATE_STAGES = [
  "integrity",
  "discovery",
  "selection",
  "arguments",
  "authorization",
  "outcome",
] as const;
export type GateStage = (typeof GATE_STAGES)[number];

export const QUESTIONS: Record<GateStage, string> = {
  integrity: "Do the sources, the database and the indexes agree?",
  discovery: "Does a search find the right tools, and no forbidden one?",
  selection: "Does a model pick the right tool from a fixed set?",
  arguments: "Does it give the right arguments, and ask when it cannot know them?",
  authorization: "Do fixed calls get the expected decision?",
  outcome: "Do the backends answer as expected?",
};

export const DEFAULT_THRESHOLDS = { recall: 0.9, abstention: 0.9, selection: 0.9, arguments: 0.9 };

const METRICS = {
  cases: { label: "Cases", unit: "count" },
  failed: { label: "Failed", unit: "count" },
  notMeasured: { label: "Not measured", unit: "count" },
  versions: { label: "Versions", unit: "count" },
  problems: { label: "Problems", unit: "count" },
  recall: { label: "Recall", unit: "share" },
  precision: { label: "Precision", unit: "share" },
  ndcg: { label: "nDCG", unit: "share" },
  abstention: { label: "Abstention", unit: "share" },
  hardNegatives: { label: "Hard negatives first", unit: "count" },
  unauthorized: { label: "Unauthorized candidates", unit: "count" },
  errors: { label: "Errors", unit: "count" },
  setSize: { label: "Set size", unit: "mean" },
  tokens: { label: "Tokens", unit: "count" },
  latencyMs: { label: "p95 latency", unit: "ms" },
  accuracy: { label: "Accuracy", unit: "share" },
} as const;
export type Metric = keyof typeof METRICS;
export const METRIC_NAMES = Object.keys(METRICS) as Metric[];

/** A pass has a reason only if it may prove less than it seems to. */
export function isCaution({ status, reason }: { status: string; reason?: string }): boolean {
  return status === "passed" && Boolean(reason);
}

export function cautionsIn(stages: { cautions?: number }[]): number {
  return stages.reduce((sum, { cautions = 0 }) => sum + cautions, 0);
}

export function metricLabel(metric: Metric): string {
  return METRICS[metric].label;
}

export function formatMetric(metric: Metric, value: number): string {
  const { unit } = METRICS[metric];
  if (unit === "share") return value.toFixed(3);
  if (unit === "mean") return value.toFixed(1);
  return Math.round(value).toLocaleString("en") + (unit === "ms" ? " ms" : "");
}

export function formatBound(check: {
  metric: Metric;
  bound: "min" | "max";
  limit: number;
}): string {
  const { metric, bound, limit } = check;
  return `${bound === "min" ? "at least" : "at most"} ${formatMetric(metric, limit)}`;
}

export function measuredOf(metrics: Partial<Record<Metric, number>>): [Metric, number][] {
  return Object.entries(metrics).filter(([, value]) => value !== undefined) as [Metric, number][];
}
