import { sha256 } from "@/lib/platform/json";
import { lookUp } from "@/lib/platform/look-up";
import type { Platform } from "@/lib/platform/platform";

/** The stored vectors of those texts that have one, by text. Copy one to keep it: they share a buffer. */
export async function readEmbeddings(
  ctx: Platform,
  model: string,
  texts: string[],
): Promise<Map<string, Int8Array>> {
  const { rows } = await ctx.pool.query<[at: number, hex: string]>({
    name: "embeddings",
    text: `SELECT asked.at::int, encode(vector, 'hex')
           FROM unnest($2::text[]) WITH ORDINALITY AS asked (hash, at),
             ${lookUp("embeddings", "model = $1 AND text_hash = hash")}`,
    values: [model, texts.map(sha256)],
    rowMode: "array",
  });
  // One allocation for all: one for each would cost more than reading them.
  const bytes = Buffer.alloc(rows.reduce((sum, [, hex]) => sum + hex.length / 2, 0));
  const vectors = new Map<string, Int8Array>();
  let end = 0;
  for (const [at, hex] of rows) {
    const length = bytes.write(hex, end, "hex");
    vectors.set(texts[at - 1] ?? "", new Int8Array(bytes.buffer, end, length));
    end += length;
  }
  return vectors;
}

/** The first node to store a text's vector wins. */
export async function storeEmbeddings(
  ctx: Platform,
  model: string,
  vectors: ReadonlyMap<string, Int8Array>,
): Promise<void> {
  if (vectors.size === 0) return;
  // In one order on every node, so that two of them storing the same texts cannot deadlock.
  await ctx.pool.query(
    `INSERT INTO embeddings (model, text_hash, vector)
     SELECT $1, text_hash, vector FROM unnest($2::text[], $3::bytea[]) AS made (text_hash, vector)
     ORDER BY text_hash ON CONFLICT DO NOTHING`,
    [
      model,
      [...vectors.keys()].map(sha256),
      [...vectors.values()].map((vector) => Buffer.from(vector)),
    ],
  );
}

export async function hasEmbeddings(ctx: Platform): Promise<boolean> {
  return (await ctx.db.embedding.findFirst({ select: { model: true } })) !== null;
}

const PAGE = 5000;

export async function deleteEmbeddingsExcept(
  ctx: Platform,
  textHashes: ReadonlySet<string>,
): Promise<void> {
  for (let after = ["", ""]; ; ) {
    const { rows } = await ctx.pool.query<[model: string, textHash: string]>({
      text: `SELECT model, text_hash FROM embeddings WHERE (model, text_hash) > ($1, $2)
             ORDER BY model, text_hash LIMIT ${PAGE}`,
      values: after,
      rowMode: "array",
    });
    const last = rows.at(-1);
    if (!last) return;
    const unused = rows.filter(([, textHash]) => !textHashes.has(textHash));
    await ctx.pool.query(
      "DELETE FROM embeddings WHERE (model, text_hash) IN (SELECT * FROM unnest($1::text[], $2::text[]))",
      [unused.map(([model]) => model), unused.map(([, textHash]) => textHash)],
    );
    after = last;
  }
}
