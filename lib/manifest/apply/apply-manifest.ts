import { deleteAgent, putAgent } from "@/lib/access/agents";
import { deletePolicy, storePolicy } from "@/lib/access/policies";
import type { Parsed, Reply } from "@/lib/api/contract";
import type { applyConfig } from "@/lib/api/contracts/config";
import { lockTools } from "@/lib/catalog/staged-tools";
import { setGroups } from "@/lib/identity/groups";
import {
  type ActorContext,
  type CatalogChange,
  changeCatalog,
  type Pace,
  paceFor,
} from "@/lib/platform/change";
import { Failure } from "@/lib/platform/errors";
import { canonicalJson } from "@/lib/platform/json";
import { beginRequest } from "@/lib/platform/request";
import { closeDeletedBackends } from "@/lib/sources/backends";
import { deleteSource } from "@/lib/sources/delete-source";
import { paceForSpec, storeSource } from "@/lib/sources/put-source";
import { lockSources } from "@/lib/sources/stored-config";
import { checkGroups } from "../check-groups";
import { checkPolicies } from "../check-policies";
import { CLEARED_TOOL, type Problem } from "../manifest";
import { setTools } from "../set-tools";
import { readStored } from "../stored";
import { affectedConnections } from "./affected-connections";
import { awaitingSignIn } from "./awaiting-sign-in";
import { checkOverlays } from "./check-overlays";
import { checkReferences } from "./check-references";
import { changesOf, type Plan, planOf } from "./plan";
import { surveyTools } from "./survey";

type ApplyRequest = Parsed<typeof applyConfig, "body">;

function refuse(problems: Problem[]): void {
  const [first] = problems;
  if (!first) return;
  const more = problems.length > 1 ? ` details.mistakes has all ${problems.length}.` : "";
  const message = `Nothing was applied. ${first.path.join(".")}: ${first.message}${more}`;
  const mistakes = problems.map((problem) => ({ ...problem }));
  throw new Failure("invalid_request", message, { details: { mistakes } });
}

/** The survey has read each inline spec that changes. */
async function carryOut(
  tx: CatalogChange,
  { sources, tools, policies, agents, groups }: Plan,
): Promise<void> {
  for (const { name, after } of sources) {
    if (after) {
      const { access, ...config } = after;
      await storeSource(tx, { name, config, access });
    } else await deleteSource(tx, name);
  }
  await setTools(
    tx,
    new Map(tools.map(({ name, after }) => [name, { ...CLEARED_TOOL, ...after }])),
  );
  await tx.lockCatalog();
  for (const { name, after } of policies) if (!after) await deletePolicy(tx, name);
  for (const { name, after } of policies) if (after) await storePolicy(tx, name, after);
  for (const { name, after } of agents) {
    await (after ? putAgent(tx, name, after) : deleteAgent(tx, name));
  }
  await setGroups(tx, groups);
}

/** Reading all that is stored again takes long, so only a plan known to be current can be brief. */
function paceOf({ sources, tools, policies, groups }: Plan, isCurrent: boolean): Pace {
  const areSmall = sources.every(({ after }) => after && paceForSpec(after) === "brief");
  const pace = policies.some(({ after }) => after) ? "urgent" : "brief";
  return isCurrent && areSmall
    ? paceFor(tools.length + policies.length + groups.length, pace)
    : "long";
}

async function requireSamePlan(
  tx: CatalogChange,
  request: ApplyRequest,
  plan: Plan,
): Promise<void> {
  const namesOf = (steps: { name: string }[]): string[] => steps.map(({ name }) => name);
  await lockSources(tx, namesOf(plan.sources));
  await lockTools(tx, namesOf(plan.tools));
  const current = planOf(request, await readStored(tx), request.prune);
  if (canonicalJson(current) === canonicalJson(plan)) return;
  throw new Failure("conflict", "Someone changed the same settings just now. Apply again.");
}

/** Checks a manifest against what its sources list, then applies all of it in one change. */
export async function applyManifest(
  ctx: ActorContext,
  request: ApplyRequest,
): Promise<Reply<typeof applyConfig>> {
  const readAt = (await beginRequest(ctx)).epochs.catalog;
  const stored = await readStored(ctx);
  const plan = planOf(request, stored, request.prune);
  refuse(plan.problems);
  const survey = await surveyTools(ctx, request, stored, plan);
  const checked = checkReferences(request, stored, plan, survey);
  const overlays = await checkOverlays(ctx, request, stored, plan, survey);
  const policies = checkPolicies(request, survey.after, stored.policies);
  const groups = await checkGroups(ctx, request, plan.groups, survey.after);
  refuse([survey, checked, overlays, policies, groups].flatMap(({ problems }) => problems));

  const changes = changesOf(plan);
  const affected = await affectedConnections(ctx, plan);
  if (!request.dryRun && changes.length > 0) {
    const pace = paceOf(plan, (await beginRequest(ctx)).epochs.catalog === readAt);
    await changeCatalog(ctx, pace, async (tx) => {
      // Sources were listed without a lock, so someone may have changed things meanwhile.
      if (pace === "long" || tx.baseEpoch !== readAt) await requireSamePlan(tx, request, plan);
      await carryOut(tx, plan);
    });
    await closeDeletedBackends(await beginRequest(ctx));
  }
  const unlisted = await awaitingSignIn(ctx, request, stored, survey);
  const warnings = [
    ...plan.warnings,
    ...checked.warnings,
    ...overlays.warnings,
    ...policies.warnings,
    ...groups.warnings,
    ...affected,
    ...unlisted.values(),
  ];
  const toSync = survey.toSync.filter((name) => !unlisted.has(name));
  return { applied: !request.dryRun, changes, warnings, toSync };
}
