import type { Command } from "commander";
import type { Reply } from "@/lib/api/contract";
import type { applyConfig, exportConfig } from "@/lib/api/contracts/config";
import type { Problem } from "@/lib/manifest/manifest";
import type { Reading } from "@/lib/manifest/read/read-files";
import { messageOf } from "@/lib/platform/errors";
import type { Mistake } from "@/lib/platform/reading/document";
import { CommandError, EXIT } from "../exit";
import {
  counted,
  examples,
  jsonOption,
  notes,
  type OutputOptions,
  print,
  say,
  withProgress,
} from "../output";
import { findServer, request } from "../server";
import { planText } from "../text/plan-text";
import { syncEach } from "./sync";

interface ApplyOptions extends OutputOptions {
  dryRun?: boolean;
  prune?: boolean;
  offline?: boolean;
}

function refuse(options: ApplyOptions, mistakes: Mistake[]): never {
  if (options.json) print(options, { applied: false, mistakes }, String);
  for (const { file, line, message } of mistakes) say(`${file}:${line}: ${message}`);
  const message = `${counted(mistakes.length, "mistake")}. Nothing was applied.`;
  throw new CommandError(message, EXIT.usage);
}

async function read(files: string[], options: ApplyOptions): Promise<Reading> {
  // Loaded here, so that other commands do not wait for the YAML and CEL parsers.
  const { readFiles } = await import("@/lib/manifest/read/read-files");
  let exported: Reply<typeof exportConfig> | undefined;
  let failure: unknown;
  try {
    exported = await request(findServer(), "GET", "/api/v1/config");
  } catch (error) {
    failure = error;
  }
  const reading = readFiles(files, { env: process.env, exported: exported?.sources });
  if (reading.mistakes.length === 0) return reading;
  // Mistakes are worth hearing with no server to ask, though it may hold the secrets they miss.
  if (failure) say(`Checked without the server. ${messageOf(failure)}`);
  return refuse(options, reading.mistakes);
}

async function submit(reading: Reading, options: ApplyOptions): Promise<Reply<typeof applyConfig>> {
  const { dryRun, prune, offline } = options;
  const body = { ...reading.manifest, dryRun, prune, offline };
  try {
    return await withProgress(
      "Checking the files against their sources",
      request(findServer(), "POST", "/api/v1/config/apply", body),
    );
  } catch (error) {
    const problems = error instanceof CommandError && error.refusal?.details?.mistakes;
    if (!problems) throw error;
    const mistakes = (problems as unknown as Problem[]).map(reading.locate);
    return refuse(
      options,
      mistakes.sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line),
    );
  }
}

async function apply(files: string[], options: ApplyOptions): Promise<void> {
  const reading = await read(files.length > 0 ? files : ["toolcrib.yaml"], options);
  const reply = await submit(reading, options);
  const { applied, changes, toSync } = reply;
  const warnings = reply.warnings.map(reading.locate);
  for (const { file, line, message } of warnings) say(`${file}:${line}: warning: ${message}`);
  if (!options.json) print(options, reply, planText);

  const syncs = applied && !options.offline ? await syncEach(findServer(), toSync, options) : [];
  if (options.json) print(options, { applied, changes, warnings, syncs }, String);
}

export function addApply(program: Command): void {
  program
    .command("apply")
    .summary("apply config files, all or nothing")
    .description("apply config files, agent files or a desktop client's mcpServers, all or nothing")
    .argument("[files...]", "YAML or JSON files (default: toolcrib.yaml)")
    .option("--dry-run", "check the files and show the plan, changing nothing")
    .option(
      "--prune",
      "also remove the sources, agents, policies, groups and tool settings that no file states",
    )
    .option("--offline", "contact no source: neither check names against it nor sync it")
    .addOption(jsonOption())
    .addHelpText(
      "after",
      notes(
        "The server lists each new or changed source, checks every id and pattern against the tools that there will be, and applies the plan in one transaction. A mistake is reported with its file and line: nothing is applied, and the exit code is 2. A stored name whose tool a backend has since dropped is only a warning.",
        "Sources are then synced. A sync that fails or is held leaves the plan applied, and the exit code is 1. With --offline, syncing is left to the schedule.",
        "The plan shows no URL, header or credential of a source, only that one changed. It warns of the users' connections that it would end and of the versions that an overlay would revoke, so run --dry-run first.",
      ),
    )
    .addHelpText(
      "after",
      examples(
        "toolcrib apply toolcrib.yaml agents/*.yaml --dry-run",
        "CRM_TOKEN=… toolcrib apply toolcrib.yaml --prune",
        "toolcrib apply ~/.cursor/mcp.json",
      ),
    )
    .action(apply);
}
