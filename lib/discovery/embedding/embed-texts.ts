import type { Vector } from "../ranking/vector";
import type { Model } from "./model";
import type { Asker } from "./queue";

/** Vectors by text; undefined if the model is not ready, has no time for them, or fails. */
export async function embedTexts(
  model: Model,
  texts: string[],
  asker: Asker,
): Promise<Map<string, Vector> | undefined> {
  const { state } = model;
  if (state.status !== "ready") return undefined;
  const distinct = [...new Set(texts)];
  try {
    const vectors = await state.queue.embed(distinct, asker);
    return vectors && new Map(vectors.map((vector, at) => [distinct[at] ?? "", vector]));
  } catch (error) {
    // A search may have failed for what it asked, and no tenant may take the model from the others.
    if (asker === "background" || !(await state.isAnswering())) model.reportFailure(state, error);
    return undefined;
  }
}

/** The same for texts that are not stored and may soon come again: queries and drafts. */
export async function embedPassingTexts(
  model: Model,
  texts: string[],
  asker: Asker,
): Promise<Map<string, Vector> | undefined> {
  if (model.state.status !== "ready") return undefined;
  const { recent } = model.state;
  const vectors = new Map<string, Vector>();
  for (const text of texts) {
    const vector = recent.get(text);
    if (vector) vectors.set(text, vector);
  }
  const missing = texts.filter((text) => !vectors.has(text));
  const made = await embedTexts(model, missing, asker);
  for (const [text, vector] of made ?? []) {
    recent.set(text, vector);
    vectors.set(text, vector);
  }
  return made && vectors;
}
