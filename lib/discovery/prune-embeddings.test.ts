import { expect, onTestFinished, test } from "vitest";
import { sha256 } from "@/lib/platform/json";
import { EVENTUALLY } from "@/test/support/api";
import { startEmbeddingEndpoint } from "@/test/support/embedding-endpoint";
import { ordersSource } from "@/test/support/http-backend";
import { startTestNode } from "@/test/support/test-node";
import { makeSearchable } from "./make-searchable";
import { pruneEmbeddings } from "./prune-embeddings";

test("the vectors of a card's old wording go, and all others stay, a proposed draft's too", async () => {
  const endpoint = await startEmbeddingEndpoint();
  onTestFinished(endpoint.close);
  const { ctx, admin, url, stop } = await startTestNode(endpoint.env("small"));
  onTestFinished(stop);
  const stored = async () => (await ctx.db.embedding.findMany()).map((row) => row.textHash);
  await admin.addSource("shop", ordersSource(url));
  for (const phrase of ["follow my parcel", "track a delivery"]) {
    await admin.patchTool("shop.getOrder", { card: { phrases: [phrase] } });
    await makeSearchable(ctx);
  }
  await admin.ok("POST", "sources/shop/drafting/import", { text: "createOrder | buy a thing" });
  await expect.poll(stored, EVENTUALLY).toContain(sha256("buy a thing"));
  const before = await stored();
  const old = sha256("follow my parcel");

  await pruneEmbeddings(ctx);

  expect(before).toContain(old);
  expect((await stored()).sort()).toEqual(before.filter((hash) => hash !== old).sort());
});

test("the wordings of revoked versions and of other code go, and all others stay", async () => {
  const { ctx, admin, url, stop } = await startTestNode();
  onTestFinished(stop);
  await admin.addSource("shop", ordersSource(url));
  const before = await ctx.db.wording.findMany();
  await ctx.db.wording.create({ data: { ...before[0], reader: "an earlier release" } });
  await admin.ok("POST", "tools/shop.getOrder/versions/1/revoke", { reason: "faulty" });
  const { digest } = await ctx.db.toolVersion.findFirstOrThrow({ where: { status: "revoked" } });

  await pruneEmbeddings(ctx);

  const kept = before.filter((row) => row.digest !== digest);
  expect(kept).toHaveLength(before.length - 1);
  expect(new Set(await ctx.db.wording.findMany())).toEqual(new Set(kept));
});
