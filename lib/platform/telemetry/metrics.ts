import { Counter, Histogram, Registry } from "prom-client";
import type { Platform } from "../platform";
import { platformState } from "../state";

/**
 * Every label takes its values from our own code, never from a request or the catalog. None is
 * called `job` or `instance`, which Prometheus sets itself.
 */
export interface Metrics {
  registry: Registry;
  requests: Histogram<"method" | "route" | "status">;
  stages: Histogram<"stage" | "outcome">;
  jobs: Counter<"task" | "outcome">;
  droppedEvents: Counter;
}

const buckets = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30];

function openMetrics(): Metrics {
  const registry = new Registry();
  const registers = [registry];
  return {
    registry,
    requests: new Histogram({
      name: "toolcrib_request_duration_seconds",
      help: "API and MCP requests that this node answered.",
      labelNames: ["method", "route", "status"],
      buckets,
      registers,
    }),
    stages: new Histogram({
      name: "toolcrib_stage_duration_seconds",
      help: "The stages of run starts, searches and calls on this node.",
      labelNames: ["stage", "outcome"],
      buckets,
      registers,
    }),
    jobs: new Counter({
      name: "toolcrib_jobs_total",
      help: "Background jobs that this node ran.",
      labelNames: ["task", "outcome"],
      registers,
    }),
    droppedEvents: new Counter({
      name: "toolcrib_trace_events_dropped_total",
      help: "Trace events that this node gave up while Postgres was away.",
      registers,
    }),
  };
}

export function metricsOf(ctx: Platform): Metrics {
  const state = platformState(ctx);
  state.metrics ??= openMetrics();
  return state.metrics;
}
