import { sourceOf } from "@/lib/catalog/tool-name";
import type { Reach, Reaching } from "@/lib/identity/reach";
import { Failure } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { cutText } from "@/lib/platform/text";
import type { Contract, Noun } from "./contract";

type Limit = keyof Reach;
const LIMITS: Limit[] = ["sources", "tenants"];

/** Whose a thing is. It is in reach if one of these is, so what does not exist is in nobody's. */
type Holders = (ctx: Platform, id: string) => Reach | Promise<Reach>;

const HOLDERS: Record<Noun, Holders> = {
  source: (_, name) => ({ sources: [name] }),
  tool: (_, id) => ({ sources: [sourceOf(id)] }),
  tenant: (_, id) => ({ tenants: [id] }),
  async run({ db }, id) {
    const run = await db.run.findUnique({ where: { id }, select: { tenantId: true } });
    return run ? { tenants: [run.tenantId] } : {};
  },
  async approval({ db }, id) {
    const select = { toolId: true, tenantId: true };
    const approval = await db.approval.findUnique({ where: { id }, select });
    return approval ? { sources: [sourceOf(approval.toolId)], tenants: [approval.tenantId] } : {};
  },
};

function beyond(reach: Reach, limit: Limit, what: string): Failure {
  const listed = cutText(reach[limit]?.join(", ") || "none", 300);
  const message = `${what} is beyond your reach. Your ${limit}: ${listed}.`;
  return new Failure("forbidden", message, { stage: "identify" });
}

function valuesAt(value: unknown, path: string[]): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, path));
  const [field, ...rest] = path;
  if (value === undefined || value === null) return [];
  if (field === undefined) return [String(value)];
  return valuesAt((value as Record<string, unknown>)[field], rest);
}

/** Refuses a limited caller on a route that does not say how it keeps to that limit. */
export function requireBounds(contract: Contract, reach: Reach): void {
  const unmet = LIMITS.find((limit) => reach[limit] && !contract.reach[limit]);
  if (unmet) throw beyond(reach, unmet, "This route");
}

/** Refuses a request that names anything beyond its caller's reach, before any of it is done. */
export async function requireReach(
  ctx: Platform & Reaching,
  contract: Contract,
  request: Record<"params" | "query" | "body", unknown>,
): Promise<void> {
  for (const limit of LIMITS) {
    const own = ctx.reach[limit];
    if (!own) continue;
    for (const [field, noun] of Object.entries(contract.reach[limit]?.names ?? {})) {
      for (const id of new Set(valuesAt(request, field.split(".")))) {
        const holders = (await HOLDERS[noun](ctx, id))[limit] ?? [];
        if (holders.some((holder) => own.includes(holder))) continue;
        throw beyond(ctx.reach, limit, `The ${noun} ${cutText(id, 200)}`);
      }
    }
  }
}
