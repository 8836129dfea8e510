import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { type Config, localUrl } from "@/lib/platform/config";
import { startChild } from "@/lib/platform/embedded/child";
import { packageRoot } from "@/lib/platform/package-root";
import type { Handler } from "./http-server";
import type { Defer } from "./scope";
import { securityHeaders } from "./security-headers";

type CreateNext = typeof import("next").default;

const PRODUCTION_PHASE = "phase-production-server";

/** Builds a checkout whose sources have changed. The package comes built. */
export async function buildWeb(): Promise<void> {
  const script = path.join(packageRoot(), "scripts", "build.js");
  if (!existsSync(script) || process.env.TOOLCRIB_SKIP_BUILD) return;
  const child = startChild(process.execPath, [script, "web"], { env: process.env, shown: true });
  if ((await child.exited) !== 0) throw new Error("The build failed.");
}

/** The settings that the build recorded, so that serving needs neither next.config.ts nor a compiler. */
function builtSettings(): string {
  const folder = path.join(packageRoot(), process.env.TOOLCRIB_DIST_DIR || ".next");
  const file = path.join(folder, "required-server-files.json");
  if (!existsSync(file)) throw new Error(`${folder} holds no build. Run \`npm run build\`.`);
  return JSON.stringify(JSON.parse(readFileSync(file, "utf8")).config);
}

/** Next and next-auth read these as they load. */
function exportSettings(config: Config, dev: boolean): void {
  Object.assign(
    process.env,
    // Given an AUTH_URL, next-auth would turn 127.0.0.1 into localhost, which has none of its cookies.
    { NEXT_TELEMETRY_DISABLED: "1", AUTH_URL: "", AUTH_TRUST_HOST: "true" },
    dev
      ? {
          NODE_ENV: "development",
          TOOLCRIB_DIST_DIR: process.env.TOOLCRIB_DIST_DIR || `.next-dev-${config.PORT}`,
        }
      : { NODE_ENV: "production", __NEXT_PRIVATE_STANDALONE_CONFIG: builtSettings() },
  );
}

/** Loads the route handlers and the console into this process. */
export async function openWeb(config: Config, dev: boolean, defer: Defer): Promise<Handler> {
  exportSettings(config, dev);
  const require = createRequire(import.meta.url);
  const next: CreateNext = require("next");
  const dir = path.resolve(packageRoot());
  // Next prints how long its settings took to load, unless they have been loaded before.
  if (!dev) await require("next/dist/server/config").default(PRODUCTION_PHASE, dir);
  const app = next({
    dir,
    dev,
    webpack: !dev,
    hostname: new URL(localUrl(config)).hostname,
    port: config.PORT,
  });
  await app.prepare();
  defer(() => app.close());
  // Loaded here, so that other commands do not wait for every route's contract.
  const { withRouteCheck } = await import("./with-route-check");
  const served = withRouteCheck(app.getRequestHandler());
  // In development Next serves every route, so that each reloads as it is edited.
  const handle = dev ? served : (await import("./agent-routes")).withAgentRoutes(served);
  const headersFor = securityHeaders(dev);
  return (request, response) => handle(request, response.setHeaders(headersFor(request.url)));
}
