// The one place that refuses a caller for its reach, as each route's contract declares it.
import type { Reach } from "@/lib/identity/reach";
import { Failure } from "@/lib/platform/errors";
import { cutText } from "@/lib/platform/text";
import type { Contract, Noun } from "./contract";
import { type Asking, HOLDERS } from "./holders";

type Limit = keyof Reach;
const LIMITS: Limit[] = ["sources", "tenants"];

type Request = Record<"params" | "query" | "body", unknown>;

function beyond(reach: Reach, limit: Limit, what: string): Failure {
  const listed = cutText(reach[limit]?.join(", ") || "none", 300);
  const message = `${what} is beyond your reach. Your ${limit}: ${listed}.`;
  return new Failure("forbidden", message, { stage: "identify" });
}

/** It follows from the request alone, so it is the same whether or not the thing exists. */
function inWords(field: string, value: string, noun?: Noun): string {
  const name = field.slice(field.indexOf(".") + 1);
  if (noun === "principalToken") return `${name}: its tenant`;
  if (noun === "ownRun") return "A run that you did not start in the console";
  return `${field.startsWith("params.") ? `The ${noun}` : `${name}:`} ${cutText(value, 200)}`;
}

function valuesAt(value: unknown, path: string[]): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, path));
  const [field, ...rest] = path;
  if (value === undefined || value === null) return [];
  if (field === undefined) return [String(value)];
  return valuesAt((value as Record<string, unknown>)[field], rest);
}

/** Refuses a limited caller on a route that does not say how it keeps to that limit. */
export function requireBounds(
  contract: Contract,
  { caller, reach }: Pick<Asking, "caller" | "reach">,
): void {
  for (const limit of LIMITS.filter((one) => reach[one])) {
    const bounds = contract.reach[limit];
    const isOpen = bounds && (!bounds.sessionOnly || caller.kind === "operator");
    if (!isOpen) throw beyond(reach, limit, "This route");
  }
}

/** Refuses a request that names anything beyond its caller's reach, before any of it is done. */
export async function requireReach(
  ctx: Asking,
  contract: Contract,
  request: Request,
): Promise<void> {
  const valuesOf = (field: string): Set<string> => new Set(valuesAt(request, field.split(".")));
  for (const limit of LIMITS) {
    const own = ctx.reach[limit];
    if (!own) continue;
    const { names = {}, only = {} } = contract.reach[limit] ?? {};
    for (const [field, allowed] of Object.entries(only)) {
      const other = [...valuesOf(field)].find((value) => !allowed.includes(value));
      if (other !== undefined) throw beyond(ctx.reach, limit, inWords(field, other));
    }
    for (const [field, noun] of Object.entries(names)) {
      for (const id of valuesOf(field)) {
        const holders = (await HOLDERS[noun](ctx, id, request.params ?? {}))[limit] ?? [];
        if (holders.some((holder) => own.includes(holder))) continue;
        throw beyond(ctx.reach, limit, inWords(field, id, noun));
      }
    }
  }
}
