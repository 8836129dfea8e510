import type { Command } from "commander";
import type { AgentTool } from "@/lib/catalog/agent-tool";
import type { BriefTool, SearchReply } from "@/lib/discovery/search-request";
import { isJsonObject } from "@/lib/platform/json";
import { EXIT } from "../exit";
import { wholeNumber } from "../options";
import {
  examples,
  jsonOption,
  notes,
  type OutputOptions,
  oneLine,
  print,
  say,
  table,
} from "../output";
import { addRunOptions, type RunOptions, runFor, runPath } from "../run";
import { findServer, request } from "../server";

interface SearchOptions extends RunOptions, OutputOptions {
  limit?: number;
  schemas?: number;
  maxTokens?: number;
  domain?: string;
  state?: string;
}

const WIDTH = 96;

function argumentsOf({ inputSchema: { properties, required } }: AgentTool): string {
  const isRequired = (name: string): boolean => Array.isArray(required) && required.includes(name);
  return Object.keys(isJsonObject(properties) ? properties : {})
    .map((name) => (isRequired(name) ? name : `${name}?`))
    .join(", ");
}

function moreOf(reply: SearchReply): BriefTool[] {
  return ("more" in reply && reply.more) || [];
}

function searchText(reply: SearchReply): string {
  const { status, tools, unavailable = [] } = reply;
  const down = unavailable.map(({ id }) => `${id}  unavailable: its backend is down`);
  if (status === "no_relevant_tool") {
    return down.join("\n") || `None of this run's tools fits. ${reply.hint ?? ""}`.trim();
  }
  const found = tools.flatMap((tool) => [
    `${tool.id}  v${tool.version}  ${tool.sideEffect}`,
    `    ${oneLine(tool.description, WIDTH)}`,
    `    (${oneLine(argumentsOf(tool), WIDTH)})`,
  ]);
  const more = moreOf(reply).map(({ id, sideEffect, summary }) => [
    id,
    sideEffect,
    oneLine(summary, WIDTH),
  ]);
  const note = status === "fallback" ? ["Search is down. These are the fallback tools."] : [];
  return [...note, ...found, ...(more.length > 0 ? [table(more)] : []), ...down].join("\n");
}

async function search(words: string[], options: SearchOptions): Promise<void> {
  const server = findServer();
  const runId = await runFor(server, options);
  const { limit, schemas, maxTokens, domain, state } = options;
  const body = { query: words.join(" "), limit, schemas, maxTokens, domain, state };
  const reply = await request<SearchReply>(server, "POST", runPath(runId, "search"), body);
  print(options, { runId, ...reply }, searchText);
  if (!options.json && moreOf(reply).length > 0) {
    say("A tool on one line came without its schema. Search for its id to get that.");
  }
  if (!options.json) say(`Run ${runId}`);
  if (reply.status !== "ok") process.exitCode = EXIT.failed;
}

export function addSearch(program: Command): void {
  const command = program
    .command("search")
    .description("search for tools as a user's agent would")
    .argument("<query...>", "the task, in plain words")
    .option(
      "-n, --limit <count>",
      "at most this many tools (default: 5, or 12 with schemas; at most 20)",
      wholeNumber,
    )
    .option(
      "--schemas <count>",
      "so many with their schemas, and the rest in one line each",
      wholeNumber,
    )
    .option("--max-tokens <count>", "drop tools from the end to fit this budget", wholeNumber)
    .option("--domain <name>", "only tools whose card has this domain")
    .option("--state <text>", "the situation, which favours tools whose preconditions it meets")
    .addOption(jsonOption());
  addRunOptions(command)
    .addHelpText(
      "after",
      notes(
        "It starts a run for the user and prints its id, unless --run names one. The exit code is 1 if no tool fits.",
      ),
    )
    .addHelpText(
      "after",
      examples(
        "toolcrib search show the last refund --tenant acme --user support-1",
        `toolcrib search export invoices -t acme -u finance-1 -a billing-assistant --context '{"exports_enabled": true}'`,
      ),
    )
    .action(search);
}
