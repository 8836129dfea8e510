import path from "node:path";
import type { Command } from "commander";
import { type Config, localUrl, publicUrl } from "@/lib/platform/config";
import { keptSecret } from "@/lib/platform/embedded/data-folder";
import { type LaunchOptions, launch, reserve } from "../launch/launch";
import { type Defer, runScoped } from "../launch/scope";
import { say } from "../output";
import { DEMO_DATA_DIR, readSettings } from "../settings";

function demoSettings(): Config {
  process.env.TOOLCRIB_DATA_DIR ||= DEMO_DATA_DIR;
  process.env.TOOLCRIB_LOG_LEVEL ||= "warn";
  return readSettings();
}

async function runDemo(options: LaunchOptions, defer: Defer): Promise<void> {
  const { startDemo } = await import("@/examples/billing/demo");
  const place = await reserve(demoSettings(), defer);
  const { config } = place;
  const dataDir = config.TOOLCRIB_DATA_DIR;
  const demo = await startDemo({
    dataDir: path.join(dataDir, "billing"),
    toolcribUrl: localUrl(config),
    publicUrl: publicUrl(config),
  });
  defer(demo.stop);
  Object.assign(process.env, demo.env);

  // Kept, unlike a real installation's password, so that every start can show them.
  const adminKey = config.TOOLCRIB_ADMIN_KEY ?? keptSecret(dataDir, "admin-key");
  const email = config.TOOLCRIB_ADMIN_EMAIL;
  const password = config.TOOLCRIB_ADMIN_PASSWORD ?? keptSecret(dataDir, "demo-password", 10);
  const settings = {
    ...config,
    TOOLCRIB_CONFIG: demo.env.TOOLCRIB_CONFIG,
    TOOLCRIB_ADMIN_KEY: adminKey,
    TOOLCRIB_ADMIN_PASSWORD: password,
  };
  await launch({ ...place, config: settings }, options, defer);
  const loaded = await demo.load({ onProgress: say });
  const { welcome } = await import("../launch/demo-welcome");
  console.log(`\n${await welcome(config, { adminKey, email, password }, loaded)}`);
}

export function addDemo(program: Command): void {
  program
    .command("demo")
    .summary("run a node with the billing example")
    .description("run a node with the billing example, in a data folder of its own")
    .option("--dev", "in a checkout, reload pages and routes as they change")
    .action((options: LaunchOptions) => runScoped("server", (defer) => runDemo(options, defer)));
}
