import { expect, test } from "vitest";
import { startTestNode } from "./test-node";

async function identityOfNewNode(): Promise<{ installation: string; hash: string }> {
  const { ctx, stop } = await startTestNode();
  await stop();
  return { installation: ctx.installation, hash: ctx.keyring.hash("the same value") };
}

test("copies of the template share neither an installation id nor keys", async () => {
  const [first, second] = [await identityOfNewNode(), await identityOfNewNode()];
  expect(second.installation).not.toBe(first.installation);
  expect(second.hash).not.toBe(first.hash);
});
