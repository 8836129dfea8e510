import { setMaxListeners } from "node:events";
import { z } from "zod";
import { describeNetworkError } from "@/lib/platform/network-error";
import { quantize, type Vector } from "../ranking/vector";
import { type Embedder, embeddable, type Urgency } from "./embedder";

export interface Endpoint {
  /** The API's base, such as `https://api.openai.com/v1`, or its `/embeddings` address. */
  url: string;
  model: string;
  key: string | undefined;
}

/** The most that common self-hosted servers take by default. */
const BATCH = 32;
const TIMEOUTS_MS: Record<Urgency, number> = { search: 3000, background: 30_000 };

const replySchema = z.object({
  data: z.array(z.object({ index: z.number().optional(), embedding: z.array(z.number()).min(1) })),
});

/** Embeds through an OpenAI-compatible endpoint. */
export function openEndpoint({ url, model, key }: Endpoint): Embedder {
  const address = new URL(url);
  address.pathname = address.pathname.replace(/(\/embeddings)?\/?$/, "/embeddings");
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);

  async function request(input: string[], urgency: Urgency): Promise<Vector[]> {
    const call = new AbortController();
    const abort = (): void => call.abort(new Error("the endpoint did not answer in time"));
    const timer = setTimeout(abort, TIMEOUTS_MS[urgency]);
    closing.signal.addEventListener("abort", abort);
    try {
      const response = await fetch(address, {
        method: "POST",
        headers: {
          "content-type": "application/json",
          ...(key && { authorization: `Bearer ${key}` }),
        },
        body: JSON.stringify({ model, input, encoding_format: "float" }),
        signal: call.signal,
      }).catch((cause: unknown) => {
        throw call.signal.aborted ? cause : new Error(describeNetworkError(cause), { cause });
      });
      // The body of a refusal may quote the query, so it is never reported.
      const body: unknown = await response.json().catch(() => undefined);
      if (!response.ok) throw new Error(`the endpoint answered HTTP ${response.status}`);
      const rows = replySchema.safeParse(body).data?.data;
      if (rows?.length !== input.length) {
        throw new Error("the endpoint did not answer with one embedding for each text");
      }
      rows.sort((left, right) => (left.index ?? 0) - (right.index ?? 0));
      return rows.map(({ embedding }) => quantize(embedding));
    } finally {
      clearTimeout(timer);
      closing.signal.removeEventListener("abort", abort);
    }
  }

  return {
    capacity: { stepsAtOnce: 16, textsInStep: { search: BATCH / 2, background: BATCH } },
    async embed(texts, urgency) {
      const cut = texts.map(embeddable);
      const vectors: Vector[] = [];
      for (let at = 0; at < cut.length; at += BATCH) {
        closing.signal.throwIfAborted();
        vectors.push(...(await request(cut.slice(at, at + BATCH), urgency)));
      }
      return vectors;
    },
    async close() {
      closing.abort();
    },
  };
}
