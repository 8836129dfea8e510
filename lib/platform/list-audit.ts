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

/** A key is recorded by its id, since names repeat, but people know it by its name. */
async function withNames(ctx: Platform, entries: AuditEntry[]): Promise<NamedEntry[]> {
  const ids = entries.filter(({ action }) => action.startsWith("key.")).map((one) => one.subject);
  const keys = await ctx.db.apiKey.findMany({ where: { id: { in: ids } } });
  const names = new Map(keys.map(({ id, name }) => [id, name]));
  return entries.map((entry) => ({ ...entry, subjectName: names.get(entry.subject) }));
}

async function mentioning(ctx: Platform, text: string): Promise<Prisma.AuditEntryWhereInput[]> {
  const part = containing(text);
  const keys = await ctx.db.apiKey.findMany({ where: { name: part }, select: { id: true } });
  const ofKeys = { subject: { in: keys.map(({ id }) => id) } };
  return [{ actor: part }, { action: part }, { subject: part }, ofKeys];
}

export async function getAuditEntry(ctx: Platform, id: number): Promise<NamedEntry> {
  const [entry] = await withNames(ctx, await ctx.db.auditEntry.findMany({ where: { id } }));
  if (!entry) throw new Failure("not_found", `The audit log has no entry ${id}.`);
  return entry;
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
    OR: q ? await mentioning(ctx, q) : undefined,
  };
  const [rows, total] = await Promise.all([
    ctx.db.auditEntry.findMany({
      where: { ...where, id: before === undefined ? undefined : { lt: Number(before) } },
      orderBy: { id: "desc" },
      take: limit + 1,
    }),
    ctx.db.auditEntry.count({ where }),
  ]);
  return pageOf(await withNames(ctx, rows), limit, total, ({ id }) => String(id));
}
