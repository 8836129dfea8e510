import type { Embedder } from "@/lib/discovery/embedding/embedder";
import { readDocument, type SearchDocument, textsOfAll } from "@/lib/discovery/ranking/document";
import type { Meaning } from "@/lib/discovery/ranking/match";
import { type Members, membersOf } from "@/lib/discovery/ranking/members";
import { type Query, readQuery, textsToEmbed } from "@/lib/discovery/ranking/query";
import { type RankOptions, rank } from "@/lib/discovery/ranking/rank";
import { addTool, createToolIndex, setMeaning } from "@/lib/discovery/ranking/tool-index";
import type { SimilarityScale, Vector } from "@/lib/discovery/ranking/vector";
import { type Answer, DEPTH } from "./metrics";
import type { LabelledRequest } from "./sets";

export interface BenchModel {
  embedder: Embedder;
  scale: SimilarityScale;
}

export async function vectorsOf(model: BenchModel, texts: string[]): Promise<Map<string, Vector>> {
  const vectors = await model.embedder.embed(texts, "background");
  return new Map(vectors.map((vector, at) => [texts[at] ?? "", vector]));
}

/** Indexes the documents as a node does, all of them in one snapshot. */
export async function snapshotOf(documents: SearchDocument[], model: BenchModel): Promise<Members> {
  const index = createToolIndex();
  const readings = documents.map(readDocument);
  const texts = textsOfAll(readings.map(({ passages }) => passages));
  const vectors = await vectorsOf(model, texts);
  const slots = Uint32Array.from(readings, (reading) => {
    const tool = addTool(index, reading);
    setMeaning(index, tool, reading.passages, vectors);
    return tool.slot;
  });
  return membersOf(index, slots);
}

export async function meaningOf(query: Query, model: BenchModel): Promise<Meaning> {
  return { vectors: await vectorsOf(model, textsToEmbed(query)), scale: model.scale };
}

/** How a run differs from the product as it ships. */
export type Trial = Pick<RankOptions, "without" | "weights"> & { isByWords?: boolean };

/** What an agent would get for each request, which is nothing when search declines. */
export async function productAnswers(
  members: Members,
  requests: LabelledRequest[],
  model: BenchModel,
  { isByWords, ...options }: Trial = {},
): Promise<Answer[]> {
  const answers: Answer[] = [];
  for (const request of requests) {
    const query = readQuery(members, request.query);
    const meaning = isByWords ? undefined : await meaningOf(query, model);
    const { isRelevant, candidates } = rank(members, query, { ...options, limit: DEPTH, meaning });
    answers.push(isRelevant ? candidates.map(({ id }) => id) : []);
  }
  return answers;
}
