import type { AccessRule } from "@/lib/access/rule";
import { searchedCard } from "@/lib/catalog/card";
import type { Mirror, ToolRecord } from "@/lib/catalog/mirror";
import { stateNow, type ToolState } from "@/lib/catalog/revisions";
import type { DraftCards } from "@/lib/discovery/live/drafts";
import { Failure } from "@/lib/platform/errors";
import type { Draft } from "./replay";

/** What a draft lays over the catalog. */
export interface DraftedCatalog {
  mirror: Mirror;
  /** The stored rules and the draft's own. */
  rules: Mirror["rules"];
  draftRuleIds: string[];
  /** By id, the tools whose eligibility the draft could change, as it would leave them. */
  states: Map<string, ToolState>;
  cards: DraftCards;
}

function toolNamed(mirror: Mirror, id: string): ToolRecord {
  const tool = mirror.tools.get(id);
  if (!tool) throw new Failure("not_found", `The draft names ${id}, which is not a tool.`);
  return tool;
}

export function draftedCatalog(mirror: Mirror, draft: Draft): DraftedCatalog {
  const rules = new Map(mirror.rules);
  const draftRuleIds: string[] = [];
  const idOf = (rule: AccessRule | null): string | null => {
    if (!rule) return null;
    const id = `draft_${draftRuleIds.length}`;
    draftRuleIds.push(id);
    rules.set(id, rule);
    return id;
  };

  const sourceRules = new Map<string, string | null>();
  for (const [name, { access }] of Object.entries(draft.sources ?? {})) {
    if (mirror.sources.get(name)?.deleted !== false) {
      throw new Failure("not_found", `The draft names ${name}, which is not a saved source.`);
    }
    sourceRules.set(name, idOf(access));
  }
  const states = new Map<string, ToolState>();
  for (const tool of mirror.tools.values()) {
    const sourceRuleId = sourceRules.get(tool.source.name);
    if (sourceRuleId !== undefined) states.set(tool.id, { ...stateNow(tool), sourceRuleId });
  }

  const cards: DraftCards = {};
  for (const [id, { card, access, enabled }] of Object.entries(draft.tools ?? {})) {
    const state = states.get(id) ?? stateNow(toolNamed(mirror, id));
    if (card !== undefined) cards[id] = searchedCard(card, state.tool.modelCard?.phrases);
    if (access !== undefined) state.ruleId = idOf(access);
    if (enabled !== undefined) state.enabled = enabled ?? true;
    if (access !== undefined || enabled !== undefined) states.set(id, state);
  }
  return { mirror, rules, draftRuleIds, states, cards };
}
