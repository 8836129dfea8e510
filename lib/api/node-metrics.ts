import { collectDefaultMetrics, Gauge, type Registry } from "prom-client";
import { cacheSizes } from "@/lib/platform/cache";
import type { RequestContext } from "@/lib/platform/request";
import { metricsOf } from "@/lib/platform/telemetry/metrics";
import { nodeHealth } from "./node-health";
import { apiState } from "./state";

const GAUGES = {
  degraded: "1 while this node's health is degraded.",
  database_waiting: "Statements waiting for one of this node's connections.",
  sources_down: "Sources that are down.",
  alerts_open: "Alerts that are open.",
  approvals_pending: "Calls that wait for an operator.",
  jobs_due: "Background jobs that are due and not yet taken.",
};
type Readings = Record<keyof typeof GAUGES, number>;
type Counts = Omit<Readings, "degraded" | "database_waiting">;

const COUNTS = `SELECT
  (SELECT count(*)::int FROM sources WHERE health = 'down' AND deleted_at IS NULL) AS sources_down,
  (SELECT count(*)::int FROM alerts WHERE open_key IS NOT NULL) AS alerts_open,
  (SELECT count(*)::int FROM approvals
    WHERE status = 'pending' AND approver = 'operator' AND expires_at > now()) AS approvals_pending,
  (SELECT count(*)::int FROM graphile_worker.jobs
    WHERE run_at <= now() AND locked_at IS NULL AND attempts < max_attempts) AS jobs_due`;

function cacheGauge(register: Registry, measure: "entries" | "fill", help: string): Gauge<"cache"> {
  return new Gauge({
    name: `toolcrib_cache_${measure}`,
    help,
    labelNames: ["cache"],
    registers: [register],
    collect() {
      for (const size of cacheSizes()) this.set({ cache: size.name }, size[measure]);
    },
  });
}

/** Made at the first scrape, so that a node that nobody scrapes does not watch itself. */
function openGauges(register: Registry): Map<string, Gauge> {
  collectDefaultMetrics({ register });
  cacheGauge(register, "entries", "Entries in each of this node's caches.");
  cacheGauge(register, "fill", "How much of its bound each cache uses, from 0 to 1.");
  return new Map(
    Object.entries(GAUGES).map(([name, help]) => [
      name,
      new Gauge({ name: `toolcrib_${name}`, help, registers: [register] }),
    ]),
  );
}

/** In Prometheus's text format. */
export async function nodeMetrics(ctx: RequestContext): Promise<string> {
  const { registry } = metricsOf(ctx);
  const state = apiState(ctx);
  state.gauges ??= openGauges(registry);
  const readings: Readings = {
    database_waiting: ctx.pool.waitingCount,
    degraded: Number((await nodeHealth(ctx)).status === "degraded"),
    ...((await ctx.pool.query<Counts>(COUNTS)).rows[0] as Counts),
  };
  for (const [name, value] of Object.entries(readings)) state.gauges.get(name)?.set(value);
  return registry.metrics();
}
