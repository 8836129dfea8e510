import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

const SAME_MEANING = { parcel: "package", whereabouts: "location" };

/** A bag of words that knows two synonyms. Each model has its own space and width. */
function embeddingOf(model: string, text: string): number[] {
  const vector = new Array(500 + model.length).fill(0);
  for (const word of text.toLowerCase().match(/\p{L}{4,}/gu) ?? []) {
    const hash = createHash("sha256").update(`${model} ${SAME_MEANING[word] ?? word}`);
    vector[hash.digest().readUInt32BE() % vector.length] += 1;
  }
  return vector;
}

/** An OpenAI-compatible `/v1/embeddings` on loopback, which wants the key `embedding-key`. */
export async function startEmbeddingEndpoint() {
  const http = createServer(async (request, response) => {
    const { model, input } = (await json(request)) as { model: string; input: string[] };
    await endpoint.before?.(input);
    const isValid =
      request.url === "/v1/embeddings" &&
      request.headers.authorization === "Bearer embedding-key" &&
      input.every((text) => text.isWellFormed()) &&
      !(endpoint.refuses && input.join().includes(endpoint.refuses));
    if (!isValid || endpoint.isDown) return void response.writeHead(isValid ? 503 : 400).end();
    endpoint.texts.push(...input);
    const data = input.map((text, index) => ({ index, embedding: embeddingOf(model, text) }));
    // The API promises an index on each row, not an order.
    response.end(JSON.stringify({ data: data.reverse() }));
  }).listen(0, "127.0.0.1");
  await once(http, "listening");
  const endpoint = {
    /** Every text that it has embedded. */
    texts: [] as string[],
    isDown: false,
    /** A request with this word in it gets a 400. */
    refuses: "",
    before: undefined as ((input: string[]) => unknown) | undefined,
    env: (model: string) => ({
      TOOLCRIB_EMBEDDING_URL: `http://127.0.0.1:${(http.address() as AddressInfo).port}/v1`,
      TOOLCRIB_EMBEDDING_MODEL: model,
      TOOLCRIB_EMBEDDING_KEY: "embedding-key",
    }),
    close() {
      http.close();
      http.closeAllConnections();
    },
  };
  return endpoint;
}
