import type { Card } from "@/lib/catalog/card";

export type CardList = Exclude<keyof Card, "job" | "domain">;

/** A card as the editor holds it, with every field present. */
export type Draft = Required<Card>;

export const LISTS: Record<CardList, { label: string; hint: string; prose?: boolean }> = {
  phrases: {
    label: "Phrases",
    hint: "Requests that should find it, as users say them. Enter adds one.",
    prose: true,
  },
  synonyms: { label: "Synonyms", hint: "Other words for what it does or acts on." },
  entities: { label: "Entities", hint: "The things that it acts on, such as invoice." },
  preconditions: {
    label: "Preconditions",
    hint: "What must hold first. A search that states it ranks this tool higher.",
    prose: true,
  },
  notFor: {
    label: "Not for",
    hint: "Requests that sound right but belong to another tool.",
    prose: true,
  },
  useInstead: {
    label: "Use instead",
    hint: "Ids of the tools that serve those requests.",
    prose: true,
  },
};
export const LIST_NAMES = Object.keys(LISTS) as CardList[];

export function draftOf(card: Card | null): Draft {
  const { job = "", domain = "" } = card ?? {};
  const lists = LIST_NAMES.map((name) => [name, card?.[name] ?? []]);
  return { job, domain, ...Object.fromEntries(lists) };
}

/** What saving sends: the fields that say something, or no card. */
export function cardOf(draft: Draft): Card | null {
  const trimmed = { ...draftOf(draft), job: draft.job.trim(), domain: draft.domain.trim() };
  const filled = Object.entries(trimmed).filter(([, value]) => value.length > 0);
  return filled.length > 0 ? Object.fromEntries(filled) : null;
}
