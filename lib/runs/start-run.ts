import type { Agent } from "@/lib/access/agent";
import { agentNamed } from "@/lib/access/agents";
import type { Subject } from "@/lib/access/condition";
import { mayAskUser } from "@/lib/access/policies-on";
import { type AgentTool, estimateTokens } from "@/lib/catalog/agent-tool";
import { hydrateOrAlert } from "@/lib/catalog/digest-alerts";
import { agentToolOf } from "@/lib/catalog/hydrate";
import { currentMirror, type Mirror } from "@/lib/catalog/mirror";
import { activePrincipal } from "@/lib/identity/directory";
import type { Principal } from "@/lib/identity/principal";
import type { ContextLimits } from "@/lib/platform/context-limits";
import type { RunKind } from "@/lib/platform/generated/client";
import { newId, newSecret } from "@/lib/platform/ids";
import type { RequestContext } from "@/lib/platform/request";
import { awaitTurn, charged, setPayer } from "@/lib/platform/turns";
import type { Detail } from "@/lib/traces/event";
import { record } from "@/lib/traces/record";
import { type MetaTool, metaToolsFor } from "./meta-tools";
import { agentOfSources, type SourceOwner } from "./owners-run";
import { limitsOf, ownLimits } from "./run-limits";
import type { RunRequest } from "./run-request";
import { type Run, storeRun } from "./run-store";
import { freezeSnapshot, membershipOf } from "./snapshot";

export const RUN_TOKEN_PREFIX = "tc_run";

export interface StartedRun {
  id: string;
  token: string;
  snapshotId: string;
  eligibleCount: number;
  expiresAt: Date;
  tools: (MetaTool | AgentTool)[];
  systemPrompt?: string;
  limits?: ContextLimits;
  asksUser?: true;
}

/** `principal` is the request's, under the directory. */
export function subjectOf(request: RunRequest, principal: Principal): Subject {
  const { environment, workflow, stage, context = {}, input = {} } = request;
  return { principal, environment, workflow, stage, context, input };
}

export function agentOf(mirror: Mirror, request: RunRequest): Agent | undefined {
  return request.agent === undefined ? undefined : agentNamed(mirror, request.agent);
}

export async function startRun(
  ctx: RequestContext,
  request: RunRequest,
  kind: RunKind = "agent",
  owner?: SourceOwner,
): Promise<StartedRun> {
  if (kind === "agent") {
    setPayer(ctx, request.principal);
    await awaitTurn(ctx);
  }
  const began = performance.now();
  const subject = subjectOf(request, await activePrincipal(ctx, request.principal));
  const identified = performance.now();

  const mirror = await currentMirror(ctx);
  const agent = owner ? agentOfSources(owner.sources) : agentOf(mirror, request);
  const snapshot = charged(ctx, () => freezeSnapshot(ctx, mirror, subject, agent));
  const membership = await membershipOf(ctx, mirror, snapshot);
  const direct = (await hydrateOrAlert(ctx, membership.direct)).map(agentToolOf);

  const createdAt = new Date();
  const seconds = agent?.limits?.run_seconds ?? ctx.config.TOOLCRIB_RUN_TTL_SECONDS;
  const expiresAt = new Date(createdAt.getTime() + seconds * 1000);
  const id = newId("run");
  const run: Run = {
    id,
    kind,
    subject,
    claimed: request.principal,
    agent: request.agent,
    limits: ownLimits(ctx.config, request, snapshot),
    ownerId: owner?.id,
    snapshot,
    createdAt,
    expiresAt,
  };
  const limits = limitsOf(run);
  const tools = [...metaToolsFor(limits), ...direct];
  const token = newSecret(RUN_TOKEN_PREFIX);
  const { count: eligibleCount, tokens: eligibleTokens } = membership;
  const upfrontTokens = estimateTokens(tools);
  await storeRun(ctx, run, token, { eligibleCount, eligibleTokens, upfrontTokens });

  const traced = { ...ctx, run };
  const { tenantId, userId } = subject.principal;
  record(traced, "identify", { outcome: "ok", detail: { tenantId, userId } }, identified - began);
  const detail: Detail<"snapshot"> = {
    snapshotId: snapshot.id,
    eligibleCount,
    eligibleTokens,
    upfrontTokens,
    direct: direct.map((tool) => tool.id),
  };
  record(traced, "snapshot", { outcome: "ok", detail }, performance.now() - identified);
  return {
    id,
    token,
    snapshotId: snapshot.id,
    eligibleCount,
    expiresAt,
    tools,
    systemPrompt: agent?.system_prompt,
    limits,
    asksUser: mayAskUser(mirror, membership.eligible) || undefined,
  };
}
