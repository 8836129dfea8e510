// How much of a ranking a search sends, and which of it with schemas.

import type { VersionRecord } from "@/lib/catalog/mirror";
import { cutText } from "@/lib/platform/text";
import { limitsOf } from "@/lib/runs/run-limits";
import type { Run } from "@/lib/runs/run-store";
import { namesTool } from "@/lib/traces/look-up";
import type { SearchRequest } from "./search-request";

export type BoundedSearch = SearchRequest & { limit: number };

export interface Portion {
  /** Best first. */
  versions: VersionRecord[];
  /** How many of them come with their schemas. */
  whole: number;
  tokens: number;
}

const LIMIT = 5;
const BRIEF_LIMIT = 12;
const SUMMARY_LENGTH = 100;
/** About what an entry of `more` takes. */
const BRIEF_TOKENS = 30;

/** The request with the run's defaults, and under its agent's caps. */
export function withRunLimits(
  run: Pick<Run, "limits" | "snapshot">,
  request: SearchRequest,
): BoundedSearch {
  const { schemas = limitsOf(run)?.schemas } = request;
  const { limit = schemas === undefined ? LIMIT : BRIEF_LIMIT } = request;
  const { results = limit, max_tokens: cap } = run.snapshot.selection?.limits ?? {};
  const maxTokens = cap ? Math.min(cap, request.maxTokens ?? cap) : request.maxTokens;
  return { ...request, schemas, limit: Math.min(results, limit), maxTokens };
}

/** In the brief form, a query that is a tool's id or name asks for its schema and for nothing else. */
export function askedFor(
  ranked: VersionRecord[],
  { query, schemas }: SearchRequest,
): VersionRecord | undefined {
  const [best] = ranked;
  const isNamed = namesTool(query, best?.tool.id) || namesTool(query, best?.tool.name);
  return schemas !== undefined && isNamed ? best : undefined;
}

/** Tools are dropped from the end to fit `maxTokens`, and one is always kept. */
export function portionOf(ranked: VersionRecord[], request: SearchRequest): Portion {
  const { schemas = ranked.length, maxTokens = Number.POSITIVE_INFINITY } = request;
  const portion: Portion = { versions: [], whole: 0, tokens: 0 };
  for (const [at, version] of ranked.entries()) {
    const tokens = portion.tokens + (at < schemas ? version.tokens : BRIEF_TOKENS);
    if (at > 0 && tokens > maxTokens) break;
    portion.versions.push(version);
    Object.assign(portion, { tokens, whole: Math.min(at + 1, schemas) });
  }
  return portion;
}

/** A description's first sentence. Cards are never sent to agents. */
export function summaryOf(description: string): string {
  const [opening = ""] = cutText(description.trim(), 1000).split(/\n\s*\n|\n(?=\s*[^a-z\s])/, 1);
  const text = opening.replace(/\s+/g, " ").trim();
  const sentence = /^.{20,}?[.!?。](?= \p{Lu}|$)/u.exec(text)?.[0] ?? text;
  if (sentence.length <= SUMMARY_LENGTH) return sentence;
  return `${cutText(sentence, SUMMARY_LENGTH).replace(/ \S{0,20}$/, "")}…`;
}
