import {
  type ConnectionRecord,
  type ConnectionRules,
  connectionRulesOf,
  standingAmong,
} from "@/lib/catalog/connection-standing";
import type { ConnectionGap } from "@/lib/catalog/connection-view";
import type { Platform } from "@/lib/platform/platform";
import { settingsOf } from "@/lib/sources/stored-config";
import type { Problem } from "../manifest";
import { type Plan, reconfigures } from "./plan";

type Cause = ConnectionGap | "unused";

const CAUSES: Partial<Record<Cause, string>> = {
  moved: "credentials do not follow a source to another server",
  address_refused: "baseUrls no longer allows their address",
  unused: "connections.per changes",
  missing: "oauth asks for a sign-in that they have not had",
};

function counted(count: number): string {
  return `${count} connection${count === 1 ? "" : "s"}`;
}

/** Why calls could not carry this record, as the function that serves them decides. */
function causeOf(
  rules: ConnectionRules,
  record: ConnectionRecord,
  tenants: Map<string, ConnectionRecord>,
): Cause | undefined {
  if ((rules.per === "user") !== (record.userId !== "")) return "unused";
  return standingAmong(rules, record, [record, tenants.get(record.tenantId) ?? record]).gap;
}

async function effectsOf(ctx: Platform, step: Plan["sources"][number]): Promise<string[]> {
  const { name } = step;
  const [before, after] = [step.before, step.after].map(
    (config) => config && connectionRulesOf(settingsOf(config)),
  );
  if (!before || !reconfigures(step)) return [];
  const records = await ctx.db.connection.findMany({
    where: { sourceName: name, operatorId: null },
    omit: { sealedPushed: true, sealedGrant: true },
  });
  if (records.length === 0) return [];
  const all = counted(records.length);
  if (!step.after) return [`Removing ${name} deletes its ${all}.`];
  if (!after)
    return [
      `Without the setting, ${name} stops using its ${all}: every call carries the source's own credentials.`,
    ];

  const tenants = new Map(records.filter((one) => !one.userId).map((one) => [one.tenantId, one]));
  const causes = records
    .filter((record) => !causeOf(before, record, tenants))
    .map((record) => causeOf(after, record, tenants));
  return Object.entries(CAUSES).flatMap(([cause, words]) => {
    const count = causes.filter((one) => one === cause).length;
    return count > 0 ? `${counted(count)} to ${name} will stop working, since ${words}.` : [];
  });
}

/** A warning for each way in which the plan ends connections that work now. */
export async function affectedConnections(ctx: Platform, plan: Plan): Promise<Problem[]> {
  const warnings: Problem[] = [];
  for (const step of plan.sources) {
    const path = ["sources", step.name];
    for (const message of await effectsOf(ctx, step)) warnings.push({ path, message });
  }
  return warnings;
}
