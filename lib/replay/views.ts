import type { Agent } from "@/lib/access/agent";
import type { Subject } from "@/lib/access/condition";
import { judgeOf } from "@/lib/access/eligibility";
import { deciderOf, type Verdict } from "@/lib/access/verdict";
import { hasEnded, type ToolRecord, versionsIn } from "@/lib/catalog/mirror";
import { stateNow, type ToolState } from "@/lib/catalog/revisions";
import { hasSlot, type SlotSet, slotSetOf } from "@/lib/catalog/slot-set";
import { downFor } from "@/lib/catalog/source-health";
import type { Drafts } from "@/lib/discovery/live/drafts";
import { portionOf, withRunLimits } from "@/lib/discovery/portion";
import { rankTools } from "@/lib/discovery/rank-tools";
import type { SearchRequest } from "@/lib/discovery/search-request";
import { standingOf } from "@/lib/identity/directory";
import { byId } from "@/lib/platform/page";
import type { RequestContext } from "@/lib/platform/request";
import { searchableNow } from "@/lib/runs/allowed-now";
import { freezeSnapshot, membershipOf, type Snapshot } from "@/lib/runs/snapshot";
import type { DraftedCatalog } from "./drafted-catalog";

/** The catalog as a fresh run would have it. */
export interface Side {
  /** What a search ranks. */
  slots: SlotSet;
  /** Ids of the tools that are given upfront. */
  direct: string[];
  drafts?: Drafts;
  isEligible(toolId: string): boolean;
}

/** One subject's catalog today and with the draft. Subjects with the same outcome share a view. */
export interface View {
  snapshot: Snapshot;
  before: Side;
  after: Side;
  gained: string[];
  lost: string[];
  /** If not, no search can answer differently. */
  isTouched: boolean;
}

/** Undefined for a run that could not start today: its user is suspended or its agent is gone. */
export type ViewOf = (subject: Subject, agentName?: string | null) => Promise<View | undefined>;

function idsOf(items: { tool: ToolRecord }[]): string[] {
  return items.map(({ tool }) => tool.id);
}

function eligibilityBy(
  { mirror }: DraftedCatalog,
  decide: (state: ToolState) => Verdict,
  states?: Map<string, ToolState>,
): Side["isEligible"] {
  return (toolId) => {
    const tool = mirror.tools.get(toolId);
    return tool !== undefined && decide(states?.get(toolId) ?? stateNow(tool)).eligible;
  };
}

async function deriveView(
  ctx: RequestContext,
  drafted: DraftedCatalog,
  drafts: Drafts,
  subject: Subject,
  snapshot: Snapshot,
): Promise<View> {
  const { mirror, states, cards } = drafted;
  const membership = await membershipOf(ctx, mirror, snapshot);
  const down = await downFor(ctx, mirror, subject.principal);
  const scope = { ...ctx, mirror, membership, subject, run: { snapshot } };
  const { slots } = searchableNow(scope, down);
  const decide = deciderOf(judgeOf(drafted.rules, subject), snapshot.selection);
  const direct = idsOf(membership.direct);
  const before = { slots, direct, isEligible: eligibilityBy(drafted, decide) };
  const isEligible = eligibilityBy(drafted, decide, states);

  const flipped = [...states.values()]
    .filter(({ tool }) => before.isEligible(tool.id) !== isEligible(tool.id))
    .sort((a, b) => byId(a.tool, b.tool));
  const gained = flipped.filter(({ tool }) => isEligible(tool.id));
  const lost = new Set(idsOf(flipped).filter(before.isEligible));
  const arriving = gained
    .filter((state) => !decide(state).direct && !decide(state).fallbackOnly)
    .filter(({ tool }) => !down.includes(tool.source.name))
    .flatMap(({ version }) => (version && !hasEnded(version, Date.now()) ? [version] : []));
  const staying = versionsIn(mirror, slots).filter(({ tool }) => !lost.has(tool.id));
  const slotsAfter = flipped.length > 0 ? slotSetOf([...staying, ...arriving], mirror) : slots;

  const reworded = Object.keys(cards).some((id) =>
    mirror.tools.get(id)?.versions.some(({ slot }) => hasSlot(slotsAfter, slot)),
  );
  const gainedDirect = idsOf(gained.filter((state) => decide(state).direct));
  const after = {
    slots: slotsAfter,
    direct: [...direct.filter((id) => !lost.has(id)), ...gainedDirect],
    drafts: reworded ? drafts : undefined,
    isEligible,
  };
  const isTouched = reworded || flipped.length > 0;
  return { snapshot, before, after, gained: idsOf(gained), lost: [...lost], isTouched };
}

export function viewsOf(ctx: RequestContext, drafted: DraftedCatalog, drafts: Drafts): ViewOf {
  const { mirror } = drafted;
  const views = new Map<string, View>();
  return async (asked, agentName) => {
    const agent = agentName ? (mirror.agents.get(agentName) as Agent | undefined) : undefined;
    const { principal, suspended } = await standingOf(ctx, asked.principal);
    if (suspended || (agentName && !agent)) return undefined;
    const subject = { ...asked, principal };
    const snapshot = freezeSnapshot(ctx, mirror, subject, agent);
    const judge = judgeOf(drafted.rules, subject);
    const key = `${snapshot.id} ${drafted.draftRuleIds.map((id) => judge(id).length === 0)}`;
    const view = views.get(key) ?? (await deriveView(ctx, drafted, drafts, subject, snapshot));
    views.set(key, view);
    return view;
  };
}

export interface Answers {
  before: string[];
  after: string[];
}

/** The tool ids that a search would answer with, best first. */
export async function answersIn(
  ctx: RequestContext,
  view: View,
  request: SearchRequest,
): Promise<Answers> {
  const asked = withRunLimits(view, request);
  async function answer({ slots, drafts }: Side): Promise<string[]> {
    const { isRelevant, candidates } = await rankTools(ctx, { ...asked, slots, drafts });
    const versions = isRelevant ? candidates.map(({ version }) => version) : [];
    return portionOf(versions, asked).versions.map(({ tool }) => tool.id);
  }
  return { before: await answer(view.before), after: await answer(view.after) };
}
