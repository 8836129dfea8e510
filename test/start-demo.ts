import { freePort } from "@/lib/platform/embedded/supervise";
import { startDraftingModel } from "./support/drafting-model";
import { startRealNode } from "./support/real-node";

/**
 * Playwright's set-up: the built demo in a new data folder, with the credentials in `ADMIN`.
 * E2E_URL names a demo that is already running with those credentials instead.
 */
export default async function startDemo() {
  if (process.env.E2E_URL) return undefined;
  // The test of single sign-on starts a provider there.
  process.env.E2E_OIDC_ISSUER = `http://127.0.0.1:${await freePort()}`;
  const model = await startDraftingModel();
  model.answer = ({ name }) => (name.includes("garbled") ? "" : undefined);
  const env = {
    ...model.env,
    TZ: "America/St_Johns",
    TOOLCRIB_OIDC_ISSUER: process.env.E2E_OIDC_ISSUER,
    TOOLCRIB_OIDC_CLIENT_ID: "toolcrib",
    TOOLCRIB_MCP_SIGN_IN: "true",
    TOOLCRIB_DEFAULT_TENANT: "acme",
  };
  const demo = await startRealNode(env, ["demo"]);
  process.env.E2E_URL = demo.url;
  process.env.E2E_DATA_DIR = demo.dataDir;
  return () => demo.remove().then(model.close);
}
