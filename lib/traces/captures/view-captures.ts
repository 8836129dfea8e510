import { captureDays } from "@/lib/catalog/capture-setting";
import { reachesTool } from "@/lib/catalog/tool-name";
import type { Reaching } from "@/lib/identity/reach";
import { type ActorContext, audit, change } from "@/lib/platform/change";
import { Failure } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import type { AnyDetail, TraceEvent } from "../event";
import type { Capture, CapturedValues, EventCapture } from "./capture";
import { flushCaptures } from "./store-captures";

const DAY_MS = 86_400_000;
export const MAX_TRACE_CAPTURES_MB = 4;

function expiryOf({ config }: Platform, at: Date): Date {
  return new Date(at.getTime() + captureDays(config) * DAY_MS);
}

/** What is older has expired, whether or not retention has swept it yet. */
function oldestKept({ config }: Platform): Date {
  return new Date(Date.now() - captureDays(config) * DAY_MS);
}

/** The only place that unseals a capture, and it gives none before the viewing is on record. */
async function view(ctx: ActorContext, ids: string[], sourceName?: string): Promise<Capture[]> {
  const rows = await ctx.db.capture.findMany({
    where: { id: { in: ids }, sourceName, createdAt: { gt: oldestKept(ctx) } },
    orderBy: { createdAt: "asc" },
  });
  const runId = rows[0]?.runId;
  if (runId === undefined) return [];
  const { credentials } = ctx.keyring.privileged();
  const captures = rows.map(({ id, toolId, version, createdAt, sealed }) => ({
    ...{ id, runId, toolId, version, at: createdAt.toISOString() },
    expiresAt: expiryOf(ctx, createdAt).toISOString(),
    ...credentials.unseal<CapturedValues>(sealed),
  }));
  const after = {
    tools: [...new Set(rows.map(({ toolId }) => toolId))],
    captures: rows.map(({ id }) => id),
  };
  await change(ctx, { lock: `captures of ${runId}`, party: ctx.actor }, (tx) =>
    audit(tx, { action: "capture.view", subject: runId, after }),
  );
  return captures;
}

export async function viewCapture(ctx: ActorContext, source: string, id: string): Promise<Capture> {
  await flushCaptures(ctx);
  const [capture] = await view(ctx, [id], source);
  if (capture) return capture;
  const days = captureDays(ctx.config);
  const message = `${source} has no such capture. One expires after ${days} day${days === 1 ? "" : "s"}, and goes sooner if it is erased or newer ones fill the source's quota.`;
  throw new Failure("not_found", message);
}

type Stored = { id: string; at: Date; bytes: number };

/** Failures first, and of each kind the newest, as long as they fit. */
const STORED = `
  SELECT id, created_at AS at, octet_length(sealed) AS bytes FROM captures
  WHERE id = ANY($1) AND created_at > $2 ORDER BY failed DESC, created_at DESC`;

function thoseThatFit(stored: Stored[]): string[] {
  let room = MAX_TRACE_CAPTURES_MB * 2 ** 20;
  return stored.flatMap(({ id, bytes }) => {
    room -= bytes;
    return room >= 0 ? id : [];
  });
}

/** One run's events, each with what became of its capture if its source is in reach. */
export async function withCaptures(
  ctx: ActorContext & Reaching,
  events: TraceEvent[],
  { withValues }: { withValues: boolean },
): Promise<TraceEvent[]> {
  const idOf = ({ toolId, detail }: TraceEvent): string | undefined =>
    toolId && reachesTool(ctx.reach, toolId) ? (detail as AnyDetail).captureId : undefined;
  const ids = events.flatMap((event) => idOf(event) ?? []);
  if (ids.length === 0) return events;
  await flushCaptures(ctx);
  const oldest = oldestKept(ctx);
  const { rows } = await ctx.pool.query<Stored>(STORED, [ids, oldest]);
  const known = new Map<string, EventCapture>(
    rows.map(({ id, at }) => [id, { status: "kept", expiresAt: expiryOf(ctx, at).toISOString() }]),
  );
  for (const capture of withValues ? await view(ctx, thoseThatFit(rows)) : []) {
    const { id, runId: _run, toolId: _tool, version: _version, at: _at, ...values } = capture;
    known.set(id, { status: "shown", ...values });
  }
  return events.map((event) => {
    const id = idOf(event);
    if (!id) return event;
    const status = new Date(event.at) <= oldest ? "expired" : "removed";
    return { ...event, capture: known.get(id) ?? { status } };
  });
}

export async function countCaptures(
  ctx: Platform,
  source: string,
): Promise<{ count: number; bytes: number }> {
  await flushCaptures(ctx);
  const { rows } = await ctx.pool.query<{ count: number; bytes: number }>(
    `SELECT count(*)::int AS count, coalesce(sum(octet_length(sealed)), 0)::int AS bytes
     FROM captures WHERE source_name = $1 AND created_at > $2`,
    [source, oldestKept(ctx)],
  );
  return rows[0] ?? { count: 0, bytes: 0 };
}
