import type { Command } from "commander";
import { publicUrl } from "@/lib/platform/config";
import { type LaunchOptions, launch, reserve } from "../launch/launch";
import { type Defer, runScoped } from "../launch/scope";
import { readSettings } from "../settings";

async function start(options: LaunchOptions, defer: Defer): Promise<void> {
  const place = await reserve(readSettings(), defer);
  await launch(place, options, defer);
  console.log(`Toolcrib is ready at ${publicUrl(place.config)}`);
}

export function addStart(program: Command): void {
  program
    .command("start")
    .summary("run a node")
    .description("run a node, with its own Postgres and Meilisearch unless their URLs are set")
    .option("--dev", "in a checkout, reload pages and routes as they change")
    .action((options: LaunchOptions) => runScoped("server", (defer) => start(options, defer)));
}
