import type { Command } from "commander";
import { publicUrl } from "@/lib/platform/config";
import { type LaunchOptions, launch, reserve } from "../launch/launch";
import { type Defer, runScoped } from "../launch/scope";
import { notes } from "../output";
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
    .addHelpText(
      "after",
      notes(
        "One node at a time holds a data folder, so give each instance its own PORT and TOOLCRIB_DATA_DIR. The servers that it runs there listen on loopback and are started again if they die. Under root, Postgres runs as the account postgres, or else nobody. Ctrl-C lets requests finish, and a second one exits at once.",
        'A request\'s log line has "msg": "request", with level, time, requestId, method, route, status and ms. Where they apply it adds code, traceId, runId, tenantId, userId, tool, and the last stage with its outcome. A 5xx is logged at warn.',
        "Spans hold no argument or result. They have toolcrib.run.id, toolcrib.outcome and toolcrib.tool.id where those apply, and OpenTelemetry's attributes for HTTP, MCP and generative AI, such as gen_ai.tool.name, mcp.method.name and error.type. An MCP message's _meta.traceparent is its span's parent, and the HTTP request's span is then a link.",
      ),
    )
    .action((options: LaunchOptions) => runScoped("server", (defer) => start(options, defer)));
}
