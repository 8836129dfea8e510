// What users' connections cost a node, in memory and for a call. It takes about ten minutes.
// An OpenAPI backend and an MCP server with sessions both answer at once. Each is two sources: one
// with its own credential, which is the baseline, and one with a connection for each user. The
// users are in 100 tenants; half have a pushed token, and half an OAuth grant that is not due for a
// refresh. Every answer is checked for the token that its call should have carried.
import { fork } from "node:child_process";
import { once } from "node:events";
import { startRealNode } from "@/test/support/real-node";
import { measureMemory } from "./connections/memory";
import { addSources, type Urls } from "./connections/sources";
import { measureCalls } from "./connections/timing";
import { REPORTING_HEAP } from "./live-heap";

/** What so many users' connections to each of two sources cost a node, in memory and for a call. */
export async function benchConnections(users: number): Promise<void> {
  const child = fork(new URL("./connections/backend-process.ts", import.meta.url));
  const [urls]: Urls[] = await once(child, "message");
  const node = await startRealNode(REPORTING_HEAP);
  try {
    if (!urls) throw new Error("The backends did not start.");
    await addSources(node, urls);
    await measureMemory(node, urls, users);
    await measureCalls(node, users);
  } finally {
    await node.remove();
    child.disconnect();
  }
}
