import { setFlagsFromString } from "node:v8";
import { type Config, localUrl } from "@/lib/platform/config";
import { keep, keptSecret } from "@/lib/platform/embedded/data-folder";
import { beginStopping } from "@/lib/platform/stopping";
import { CommandError, EXIT } from "../exit";
import { table } from "../output";
import { type HttpServer, listen } from "./http-server";
import type { Defer } from "./scope";
import { checkDatabase, openDatabase, openMeilisearch, takeDataFolder } from "./storage";
import { buildWeb, openWeb } from "./web";

export interface LaunchOptions {
  /** Compiles pages and routes as they are asked for, and again when they change. */
  dev?: boolean;
}

/** A data folder and a port that are ours, and the settings with that port in them. */
export interface Place {
  config: Config;
  http: HttpServer;
}

interface Credentials {
  adminKey?: string;
  email?: string;
  password?: string;
}

function secretOf(config: Config): string | undefined {
  if (config.TOOLCRIB_SECRET || config.TOOLCRIB_ROLE === "discovery") return config.TOOLCRIB_SECRET;
  return keptSecret(config.TOOLCRIB_DATA_DIR, "secret");
}

function showOnce({ adminKey, email, password }: Credentials): void {
  const rows = [
    ...(password ? [["  Sign in", `${email}  ${password}`]] : []),
    ...(adminKey ? [["  Admin key", adminKey]] : []),
  ];
  if (rows.length > 0) console.log(`\nMade at this first start and shown once:\n${table(rows)}\n`);
}

/**
 * A call runs hundreds of short functions once each. Node 20 has no middle compiler, and by default
 * would leave them unoptimized for tens of thousands of calls.
 */
function optimizeSooner(): void {
  if (process.version.startsWith("v20.")) setFlagsFromString("--interrupt-budget=4096");
}

/** Does all that can fail quickly, before anything slow begins. */
export async function reserve(given: Config, defer: Defer): Promise<Place> {
  if (given.TOOLCRIB_ROLE === "discovery" && !given.DATABASE_URL) {
    throw new CommandError("A discovery node needs the full nodes' DATABASE_URL.", EXIT.usage);
  }
  await takeDataFolder(given.TOOLCRIB_DATA_DIR, defer);
  const http = await listen(given.HOST, given.PORT);
  if (given.DATABASE_URL) await checkDatabase(given.DATABASE_URL);
  const config = { ...given, PORT: http.port };
  keep(config.TOOLCRIB_DATA_DIR, "url", localUrl(config));
  return { config, http };
}

/** Brings up one node in this process. */
export async function launch(place: Place, options: LaunchOptions, defer: Defer): Promise<void> {
  const { config, http } = place;
  const { dev = false } = options;
  const [databaseUrl, meilisearch, { startNode }, handler] = await Promise.all([
    openDatabase(config, defer),
    openMeilisearch(config, defer),
    import("@/lib/worker/start-node"),
    (dev ? Promise.resolve() : buildWeb()).then(() => openWeb(config, dev, defer)),
  ]);

  const node = await startNode({
    ...config,
    ...meilisearch,
    DATABASE_URL: databaseUrl,
    TOOLCRIB_SECRET: secretOf(config),
  });
  defer(node.stop);
  if (node.created.adminKey) keep(config.TOOLCRIB_DATA_DIR, "admin-key", node.created.adminKey);
  showOnce(node.created);

  optimizeSooner();
  http.serve(handler);
  defer(http.drain);
  defer(() => beginStopping(node.ctx));
}
