import { startRealNode } from "./support/real-node";

/**
 * Playwright's set-up: the built demo in a new data folder, with the credentials in `ADMIN`.
 * E2E_URL names a demo that is already running with those credentials instead.
 */
export default async function startDemo() {
  if (process.env.E2E_URL) return undefined;
  const demo = await startRealNode({ TZ: "America/St_Johns" }, ["demo"]);
  process.env.E2E_URL = demo.url;
  return demo.remove;
}
