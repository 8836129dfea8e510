import { z } from "zod";
import { judgeOf } from "@/lib/access/eligibility";
import { policiesOn } from "@/lib/access/policies-on";
import { appliedPolicy, appliedPolicySchema, type NamedPolicy } from "@/lib/access/policy";
import { type AccessRule, failedConditionSchema, metConditions } from "@/lib/access/rule";
import { deciderOf, type Verdict, verdictSchema } from "@/lib/access/verdict";
import { standingAt } from "@/lib/catalog/connection-standing";
import { connectionStandingSchema } from "@/lib/catalog/connection-view";
import { currentMirror } from "@/lib/catalog/mirror";
import { stateNow, type ToolState } from "@/lib/catalog/revisions";
import { standingOf } from "@/lib/identity/directory";
import { principalSchema } from "@/lib/identity/principal";
import { contextLimitsSchema } from "@/lib/platform/context-limits";
import { byId } from "@/lib/platform/page";
import type { RequestContext } from "@/lib/platform/request";
import { limitsOf, ownLimits } from "./run-limits";
import type { RunRequest } from "./run-request";
import { freezeSnapshot } from "./snapshot";
import { agentOf, subjectOf } from "./start-run";

const previewedToolSchema = verdictSchema.extend({
  source: z.string(),
  sourceRule: z.string().optional(),
  toolRule: z.string().optional(),
  allowIf: z.string().optional(),
  approval: z.string().optional(),
  policies: z.array(z.string()).optional().describe("The names of those that cover it"),
});
export type PreviewedTool = z.output<typeof previewedToolSchema>;

export const previewSchema = z.object({
  snapshotId: z.string(),
  principal: principalSchema.describe("Under the directory"),
  suspended: z.boolean(),
  eligibleCount: z.int(),
  limits: contextLimitsSchema.optional().describe("Those that would hold in the run, if any"),
  tools: z.array(previewedToolSchema).describe("Every tool in the catalog, by id"),
  policies: z.array(appliedPolicySchema).describe("Those that some tool names"),
  connections: z
    .record(z.string(), connectionStandingSchema)
    .describe("By source, for those that have connections"),
  metConditions: z
    .record(z.string(), z.array(failedConditionSchema))
    .describe("The conditions that passed, by a tool's `sourceRule` or `toolRule`"),
});
export type Preview = z.output<typeof previewSchema>;

function whileSuspended(verdict: Verdict): Verdict {
  const exclusions: Verdict["exclusions"] = [{ reason: "suspended" }, ...verdict.exclusions];
  return { ...verdict, eligible: false, direct: false, fallback: false, exclusions };
}

function described(
  { tool, sourceRuleId, ruleId }: ToolState,
  verdict: Verdict,
  policies: NamedPolicy[],
): PreviewedTool {
  return {
    ...verdict,
    source: tool.source.name,
    sourceRule: sourceRuleId ?? undefined,
    toolRule: ruleId ?? undefined,
    allowIf: tool.allowIf ?? undefined,
    approval: tool.approval ?? undefined,
    policies: policies.length > 0 ? policies.map(({ name }) => name) : undefined,
  };
}

/** What `startRun` would freeze, and why, without starting anything. */
export async function previewSnapshot(ctx: RequestContext, request: RunRequest): Promise<Preview> {
  const { principal, suspended } = await standingOf(ctx, request.principal);
  const subject = subjectOf(request, principal);
  const mirror = await currentMirror(ctx);
  const snapshot = freezeSnapshot(ctx, mirror, subject, agentOf(mirror, request));
  const decide = deciderOf(judgeOf(mirror.rules, subject), snapshot.selection, subject);
  const applied = new Set<NamedPolicy>();
  function previewed(state: ToolState): PreviewedTool {
    const { tool, version } = state;
    const policies = version
      ? policiesOn(mirror, { id: tool.id, sideEffect: version.sideEffect })
      : [];
    for (const policy of policies) applied.add(policy);
    return described(state, suspended ? whileSuspended(decide(state)) : decide(state), policies);
  }
  const tools = [...mirror.tools.values()]
    .filter((tool) => !tool.source.deleted)
    .map(stateNow)
    .map(previewed)
    .sort(byId);
  const met = mirror.ruleIdsInUse.map((id) => [
    id,
    metConditions(mirror.rules.get(id) as AccessRule, subject),
  ]);
  const connections: Preview["connections"] = {};
  for (const source of mirror.sources.values()) {
    const standing = !source.deleted && (await standingAt(ctx, source, principal));
    if (standing) connections[source.name] = standing;
  }
  return {
    snapshotId: snapshot.id,
    principal,
    suspended,
    eligibleCount: tools.filter((tool) => tool.eligible).length,
    limits: limitsOf({ snapshot, limits: ownLimits(ctx.config, request) }),
    tools,
    policies: [...applied].map(appliedPolicy),
    connections,
    metConditions: Object.fromEntries(met),
  };
}
