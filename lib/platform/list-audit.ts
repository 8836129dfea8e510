import { Failure } from "./errors";
import type { AuditEntry, Prisma } from "./generated/client";
import { containing, literally } from "./like";
import { decodeCursor, type Page, type PageQuery, pageOf } from "./page";
import type { Platform } from "./platform";

interface AuditQuery extends PageQuery {
  q?: string;
  noun?: string;
  subject?: string;
}

type NamedEntry = AuditEntry & { subjectName?: string };

const OF_A_KEY = "key.";

/** A key is recorded by its id, since names repeat, but people know it by the name in the entry. */
function withName(entry: AuditEntry): NamedEntry {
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

/** Newest first. */
export async function listAudit(ctx: Platform, query: AuditQuery): Promise<Page<NamedEntry>> {
  const { q, noun, subject, limit } = query;
  const before = decodeCursor(query.cursor);
  if (before !== undefined && !/^\d{1,9}$/.test(before)) {
    throw new Failure("invalid_request", "cursor: is not one that this listing gave.");
  }
  const where: Prisma.AuditEntryWhereInput = {
    subject,
    action: noun ? { startsWith: `${literally(noun)}.` } : undefined,
    OR: q ? mentioning(q) : undefined,
  };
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
