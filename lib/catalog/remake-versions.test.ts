import { expect, onTestFinished, test } from "vitest";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { startTestNode } from "@/test/support/test-node";

test("a new class keeps a tool in use while its next version waits for review", async () => {
  const [{ admin, stop }, backend] = await Promise.all([startTestNode(), startHttpBackend()]);
  onTestFinished(() => stop().then(backend.close));
  const source = ordersSource(backend.url, { review: "changes" });
  await admin.addSource("orders", source);
  source.spec.paths["/orders"].get.summary = "Fetch an order";
  await admin.addSource("orders", source);
  await admin.ok("POST", "tools/orders.getOrder/versions/1/activate");

  await admin.ok("PATCH", "tools/orders.getOrder", { sideEffect: "write" });
  const tool = await admin.ok("GET", "tools/orders.getOrder");
  expect(tool).toMatchObject({ activeVersion: 3, pendingVersion: 4 });
  const { definition } = await admin.ok("GET", "tools/orders.getOrder/versions/3");
  expect(definition).toMatchObject({ description: "Get an order", sideEffect: "write" });
});
