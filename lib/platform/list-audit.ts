import { Failure } from "./errors";
import { cursorAt, type Order, positionIn } from "./follow";
import type { AuditEntry, Prisma } from "./generated/client";
import { containing, literally } from "./like";
import { decodeCursor, type Page, type PageQuery, pageOf } from "./page";
import type { Platform } from "./platform";

interface AuditQuery extends PageQuery {
  q?: string;
  noun?: string;
  subject?: string;
  since?: Date;
  until?: Date;
  order?: Order;
}

type NamedEntry = Omit<AuditEntry, "position"> & { subjectName?: string };

const OF_A_KEY = "key.";

/** A key is recorded by its id, since names repeat, but people know it by the name in the entry. */
function withName({ position: _, ...entry }: AuditEntry): NamedEntry {
  if (!entry.action.startsWith(OF_A_KEY)) return entry;
  return { ...entry, subjectName: (entry.after as { name: string }).name };
}

function mentioning(text: string): Prisma.AuditEntryWhereInput[] {
  const part = containing(text);
  const after = { path: ["name"], string_contains: part.contains, mode: part.mode };
  const ofKeys = { action: { startsWith: OF_A_KEY }, after };
  return [{ actor: part }, { action: part }, { subject: part }, ofKeys];
}

export async function getAuditEntry(ctx: Platform, id: number): Promise<NamedEntry> {
  const entry = await ctx.db.auditEntry.findUnique({ where: { id } });
  if (!entry) throw new Failure("not_found", `The audit log has no entry ${id}.`);
  return withName(entry);
}

function matching({ q, noun, subject, since, until }: AuditQuery): Prisma.AuditEntryWhereInput {
  return {
    subject,
    action: noun ? { startsWith: `${literally(noun)}.` } : undefined,
    at: { gte: since, lt: until },
    OR: q ? mentioning(q) : undefined,
  };
}

const PLACED_AT_ONCE = 5000;

/**
 * Changes commit out of id order, and must not wait for each other to get into it. So a reader gives
 * positions to the rows that have committed. Of two that place one row, the second changes nothing.
 */
const PLACE = `
  WITH placed AS MATERIALIZED (
    SELECT id, next_position('audit_positions', at) AS position
    FROM (SELECT id, at FROM audit_entries WHERE position IS NULL ORDER BY id LIMIT $1) AS waiting),
  done AS (
    UPDATE audit_entries entry SET position = placed.position FROM placed
    WHERE entry.id = placed.id AND entry.position IS NULL)
  SELECT FROM placed`;

async function followAudit(ctx: Platform, query: AuditQuery): Promise<Page<NamedEntry>> {
  const after = positionIn("audit", query.cursor) ?? 0n;
  while ((await ctx.pool.query(PLACE, [PLACED_AT_ONCE])).rowCount === PLACED_AT_ONCE);
  const where = matching(query);
  const [rows, total] = await Promise.all([
    ctx.db.auditEntry.findMany({
      where: { ...where, position: { gt: after } },
      orderBy: { position: "asc" },
      take: query.limit,
    }),
    ctx.db.auditEntry.count({ where }),
  ]);
  const nextCursor = cursorAt("audit", rows.at(-1)?.position ?? after);
  return { items: rows.map(withName), total, nextCursor };
}

export async function listAudit(ctx: Platform, query: AuditQuery): Promise<Page<NamedEntry>> {
  if (query.order === "oldest") return followAudit(ctx, query);
  const { limit } = query;
  const before = decodeCursor(query.cursor);
  if (before !== undefined && !/^\d{1,9}$/.test(before)) {
    throw new Failure("invalid_request", "cursor: is not one that this listing gave.");
  }
  const where = matching(query);
  const [rows, total] = await Promise.all([
    ctx.db.auditEntry.findMany({
      where: { ...where, id: before === undefined ? undefined : { lt: Number(before) } },
      orderBy: { id: "desc" },
      take: limit + 1,
    }),
    ctx.db.auditEntry.count({ where }),
  ]);
  return pageOf(rows.map(withName), limit, total, ({ id }) => String(id));
}
