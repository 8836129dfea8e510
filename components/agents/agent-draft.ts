import { mergeEdits } from "@/components/drafts/changes";
import type { Agent, AgentEntry } from "@/lib/access/agent";

export const LISTS = ["tools", "discoverable_tools", "fallback_tools"] as const;
export type ListName = (typeof LISTS)[number];

export interface EntryDraft {
  id: number;
  pattern: string;
  /** Undefined while the entry shows no box for a condition. */
  when?: string;
}

export type AgentDraft = Omit<Agent, ListName> & Record<ListName, EntryDraft[]>;

function entryDraftsOf(entries: AgentEntry[] = []): EntryDraft[] {
  return entries.map((entry, id) => {
    if (typeof entry === "string") return { id, pattern: entry };
    const [pattern = "", when] = Object.entries(entry)[0] ?? [];
    return { id, pattern, when };
  });
}

export function draftOf(agent: Agent): AgentDraft {
  return {
    description: agent.description,
    system_prompt: agent.system_prompt,
    limits: agent.limits,
    tools: entryDraftsOf(agent.tools),
    discoverable_tools: entryDraftsOf(agent.discoverable_tools),
    fallback_tools: entryDraftsOf(agent.fallback_tools),
  };
}

/** The rows that are sent, in the order that matches and errors come back in. */
export function filledIn(entries: EntryDraft[]): EntryDraft[] {
  return entries.filter(({ pattern }) => pattern.trim());
}

function entriesOf(drafts: EntryDraft[]): AgentEntry[] | undefined {
  const entries = filledIn(drafts).map(({ pattern, when }) =>
    when?.trim() ? { [pattern.trim()]: when } : pattern.trim(),
  );
  return entries.length > 0 ? entries : undefined;
}

export function agentOf(draft: AgentDraft): Agent {
  const limited = Object.values(draft.limits ?? {}).some((limit) => limit !== undefined);
  return {
    description: draft.description || undefined,
    system_prompt: draft.system_prompt || undefined,
    limits: limited ? draft.limits : undefined,
    tools: entriesOf(draft.tools),
    discoverable_tools: entriesOf(draft.discoverable_tools),
    fallback_tools: entriesOf(draft.fallback_tools),
  };
}

/** All that a preview depends on, so that typing a prompt asks for no new one. */
export function previewedOf({ tools, discoverable_tools, fallback_tools, limits }: Agent): Agent {
  const { result_tokens, schemas } = limits ?? {};
  return { tools, discoverable_tools, fallback_tools, limits: { result_tokens, schemas } };
}

/** No limits count as none set, so that clearing the last one keeps another's new one. */
export function mergeDrafts(base: AgentDraft, mine: AgentDraft, theirs: AgentDraft): AgentDraft {
  const whole = (draft: AgentDraft): Agent => {
    const agent = agentOf(draft);
    return { ...agent, limits: agent.limits ?? {} };
  };
  return draftOf(mergeEdits(whole(base), whole(mine), whole(theirs)));
}
