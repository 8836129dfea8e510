import { cutText } from "@/lib/platform/text";
import type { Vector } from "../ranking/vector";

/** A search is answered before any background work that is waiting. */
export type Urgency = "search" | "background";

/** A model, here or behind an endpoint. A text's vector does not depend on the texts beside it. */
export interface Embedder {
  /** How the queue feeds it. A step is one `embed`, which nothing can overtake. */
  capacity: { stepsAtOnce: number; textsInStep: Record<Urgency, number> };
  embed(texts: string[], urgency: Urgency): Promise<Vector[]>;
  close(): Promise<void>;
}

/** Small models read about this much, and endpoints refuse texts that are much longer. */
const LONGEST_TEXT = 1200;

export function embeddable(text: string): string {
  return cutText(text, LONGEST_TEXT);
}
