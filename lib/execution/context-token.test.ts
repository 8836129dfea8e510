import { decodeJwt } from "jose";
import { expect, onTestFinished, test } from "vitest";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { startTestNode } from "@/test/support/test-node";

test.each([
  ["its public origin", "https://tools.example.com/", "https://tools.example.com"],
  ["its own address, if it has no public one", undefined, undefined],
])("a node behind a proxy signs a context as %s", async (_name, publicUrl, expected) => {
  const node = await startTestNode({ TOOLCRIB_PUBLIC_URL: publicUrl });
  const backend = await startHttpBackend();
  onTestFinished(() => node.stop().then(backend.close));
  await node.admin.addSource("shop", ordersSource(backend.url));
  const run = await node.admin.startRun();

  await fetch(`${node.url}/api/v1/runs/${run.id}/calls`, {
    method: "POST",
    headers: {
      authorization: `Bearer ${run.token}`,
      "content-type": "application/json",
      "x-forwarded-host": "proxy.example.com",
      "x-forwarded-proto": "https",
    },
    body: JSON.stringify({ tool: "shop.getOrder" }),
  });

  const { iss } = decodeJwt(backend.requests.at(-1).headers["toolcrib-context"]);
  expect(iss).toBe(expected ?? node.url);
});
