import type { RunContext } from "@/lib/runs/run-context";
import type { EvalCase } from "./case";
import type { Verdict } from "./conclude";

/** The directory knows others of the tenant and not this user, and the case says nothing of them. */
async function isStranger({ db }: RunContext, { principal }: EvalCase): Promise<boolean> {
  const { tenantId, userId, ...claims } = principal;
  if (Object.values(claims).some((claim) => claim !== undefined)) return false;
  if (await db.directoryRecord.findFirst({ where: { tenantId, userId } })) return false;
  return (
    (await db.directoryRecord.findFirst({ where: { tenantId, userId: { not: "" } } })) !== null
  );
}

/** A case that expects only absences would pass just as well for a mistyped user. */
export async function whyHollow(run: RunContext, one: EvalCase): Promise<string | undefined> {
  if (one.acceptable.length > 0 || (one.call && one.call.decision !== "tool_not_found")) {
    return undefined;
  }
  const { tenantId, userId } = one.principal;
  const who = `"${userId}" of "${tenantId}"`;
  if (run.membership.count === 0) {
    return `${who} has no tools at all, so this case could not have failed. Check the tenant, the user and their roles.`;
  }
  if (!(one.forbidden?.length || one.call) || !(await isStranger(run, one))) return undefined;
  return `The directory has no user ${who}, so this case ran without a user's own roles. Check the name.`;
}

export function cautioned(verdict: Verdict, caution: string | undefined): Verdict {
  if (verdict.status !== "passed" || !caution) return verdict;
  return { status: "passed", reason: [caution, verdict.reason].filter(Boolean).join(" ") };
}
