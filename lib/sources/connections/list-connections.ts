import {
  type ConnectionRecord,
  type ConnectionRules,
  connectionRulesOf,
  standingAmong,
} from "@/lib/catalog/connection-standing";
import type { ConnectionView, ListingConnection } from "@/lib/catalog/connection-view";
import type { Reaching } from "@/lib/identity/reach";
import type { Connection } from "@/lib/platform/generated/client";
import { afterOwner, matchingOwners, type OwnerQuery, positionOf } from "@/lib/platform/owner-page";
import { type Page, pageOf } from "@/lib/platform/page";
import type { Platform } from "@/lib/platform/platform";
import { getSourceRow } from "@/lib/sources/stored-config";
import { redirectUri } from "./grant";
import { LISTER, whereKey } from "./situation";

type Row = ConnectionRecord & Pick<Connection, "createdAt" | "lastUsedAt">;

const omit = { sealedPushed: true, sealedGrant: true } as const;

function statusOf(
  rules: ConnectionRules | undefined,
  row: Row,
  tenants: ConnectionRecord[],
): ConnectionView["status"] {
  if (!rules || (rules.per === "tenant" && row.userId)) return "unused";
  const { gap } = standingAmong(rules, row, [row, ...tenants]);
  const givesAddress = rules.per === "user" && !row.userId && row.tenantId;
  if (!givesAddress || gap === "address_refused") return gap ?? "connected";
  return row.baseUrl ? "address_only" : "unused";
}

/** `tenants` has its tenant's record, if there is one. */
export function viewOf(
  rules: ConnectionRules | undefined,
  row: Row,
  tenants: ConnectionRecord[],
): ConnectionView {
  return {
    id: row.id,
    tenantId: row.tenantId,
    userId: row.userId || undefined,
    status: statusOf(rules, row, tenants),
    credential: row.credential,
    baseUrl: row.baseUrl ?? undefined,
    createdAt: row.createdAt.toISOString(),
    lastUsedAt: row.lastUsedAt?.toISOString() ?? null,
  };
}

async function listingOf(
  ctx: Platform,
  sourceName: string,
  rules: ConnectionRules | undefined,
): Promise<ListingConnection | undefined> {
  const where = whereKey({ sourceName, ...LISTER });
  const row = await ctx.db.connection.findUnique({ where, omit, include: { operator: true } });
  if (!row?.operator) return undefined;
  const { id, status, createdAt, lastUsedAt } = viewOf(rules, row, []);
  return { id, status, createdAt, lastUsedAt, operator: row.operator.email };
}

/** By tenant, whose own record comes before those of its users. */
export async function listConnections(
  ctx: Platform & Reaching,
  sourceName: string,
  query: OwnerQuery,
): Promise<Page<ConnectionView> & { listing?: ListingConnection; redirectUri: string }> {
  const rules = connectionRulesOf((await getSourceRow(ctx, sourceName)).settings);
  const own = ctx.reach.tenants;
  const inReach = { tenantId: own && { in: [...own] } };
  const where = { sourceName, NOT: LISTER, AND: inReach, ...matchingOwners(query) };
  const [rows, total, outages, listing] = await Promise.all([
    ctx.db.connection.findMany({
      where: { AND: [where, afterOwner(query)] },
      orderBy: [{ tenantId: "asc" }, { userId: "asc" }],
      take: query.limit + 1,
      omit,
    }),
    ctx.db.connection.count({ where }),
    ctx.db.outage.findMany({ where: { sourceName } }),
    own ? undefined : listingOf(ctx, sourceName, rules),
  ]);
  const tenants = await ctx.db.connection.findMany({
    where: { sourceName, userId: "", tenantId: { in: rows.map((row) => row.tenantId) } },
    omit,
  });
  const items = rows.map((row) => {
    const baseUrl = rules && standingAmong(rules, row, [row, ...tenants]).baseUrl;
    const outage = outages.find((one) => one.baseUrl === baseUrl)?.reason;
    return { ...viewOf(rules, row, tenants), outage };
  });
  const page = pageOf(items, query.limit, total, (item) => positionOf(item.tenantId, item.userId));
  return { ...page, listing, redirectUri: redirectUri(ctx.config) };
}
