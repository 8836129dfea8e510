import { existsSync } from "node:fs";
import path from "node:path";
import { type Command, Option } from "commander";
import { whyNotText } from "@/lib/datasets/files/not-text";
import type { Exported, Imported } from "@/lib/drafting/drafting";
import { CommandError, EXIT } from "../../exit";
import { readText, writeText } from "../../files";
import { wholeNumber } from "../../options";
import { counted, print, say } from "../../output";
import { importedText } from "../../text/draft-text";
import {
  addDatasetOptions,
  addTaskOptions,
  ask,
  subcommand,
  type TaskOptions,
  taskOf,
} from "./task";

interface ExportOptions extends TaskOptions {
  out?: string;
  partSize?: number;
  accepted?: boolean;
}

interface ImportOptions extends TaskOptions {
  model?: string;
  dryRun?: boolean;
}

const ABOUT_EXPORT = `
Give each file to any assistant: the instructions are inside. Export again after
an import to get the tools that are left.

toolcrib export carries no drafts. To keep accepted phrases in version control,
write them out with --accepted, and import and accept that file elsewhere. An
import withdraws nothing, so to drop the tools that have left the file, run
toolcrib draft withdraw SOURCE --all first.`;

const ABOUT_IMPORT = `
Import the filled-in file, or just the answer. A line has a tool's id or its
name at the source, and up to ten phrases:

  issueEditIssue | close this bug | reassign the ticket to Dana

Code fences, prose around them, Markdown tables and spreadsheets saved as text
are all read. A tool that has changed since the export is skipped, but only if
the file still has its # lines. Lines under "# Written by MODEL", as export
--accepted writes them, keep that name and may go beside a card of yours.

An assistant reads a whole file at once, so one tool's description could sway
its lines for the others. Read them before you accept them.`;

/** `tools.txt`, or `tools-01.txt` to `tools-12.txt`. */
function partName(out: string, at: number, count: number): string {
  if (count === 1) return out;
  const { dir, name, ext } = path.parse(out);
  return path.join(dir, `${name}-${String(at + 1).padStart(String(count).length, "0")}${ext}`);
}

async function exportTools(source: string, options: ExportOptions): Promise<void> {
  const { out, partSize, accepted, json } = options;
  if (partSize !== undefined && !out && !json) {
    throw new CommandError("Parts are files, so name one with --out.", EXIT.usage);
  }
  const body = { task: await taskOf(source, options), partSize, accepted };
  const exported = await ask<Exported>(source, "drafting/export", body);
  const { tools, files } = exported;
  if (tools === 0 && !json) return say(accepted ? "No draft is accepted." : "Nothing to draft.");
  if (!out) return print(options, exported, () => files.map(({ text }) => text.trimEnd()).join(""));
  const parts = files.map((file, at) => ({ ...file, name: partName(out, at, files.length) }));
  const taken = parts.find(({ name }) => existsSync(name));
  if (taken) {
    const message = `${taken.name} exists, and may hold answers. Remove it, or name another file.`;
    throw new CommandError(message, EXIT.usage);
  }
  for (const { name, text } of parts) writeText(name, text);
  const written = parts.map(({ name, tools }) => ({ name, tools }));
  print(options, { tools, files: written }, () =>
    written.map(({ name, tools }) => `${name}: ${counted(tools, "tool")}`).join("\n"),
  );
  if (accepted) return;
  const same = options.dataset ? ", with the same --dataset and user" : "";
  say(
    `Have an assistant follow each file's instructions. Then: toolcrib draft import ${source} FILE${same}`,
  );
}

async function importFiles(source: string, names: string[], options: ImportOptions): Promise<void> {
  const { model, dryRun } = options;
  const task = await taskOf(source, options);
  // A file that cannot be read stops the command before any is imported.
  const texts = await Promise.all(names.map((name) => readText(name, whyNotText)));
  const imports: (Imported & { file: string })[] = [];
  for (const [at, file] of names.entries()) {
    const body = { task, text: texts[at], model, dryRun };
    const reply = await ask<Imported>(source, "drafting/import", body).catch((error: unknown) => {
      if (error instanceof CommandError && error.exitCode === EXIT.usage) {
        error.message = `${file}: ${error.message}`;
      }
      throw error;
    });
    if (!options.json) print(options, reply, () => importedText(file, reply, dryRun));
    if (reply.skipped.length > 0) process.exitCode = EXIT.failed;
    imports.push({ file, ...reply });
  }
  if (options.json) print(options, { imports }, String);
  if (!dryRun && !options.dataset && imports.some(({ imported }) => imported > 0)) {
    say(`Search uses no draft until it is accepted. To read them: toolcrib draft list ${source}`);
  }
}

export function addExchangeCommands(draft: Command): void {
  addTaskOptions(
    subcommand(draft, "export", "write a file for any assistant to fill in")
      .option("-o, --out <file>", "a file that does not exist yet (default: standard output)")
      .option("--part-size <count>", "so many tools in each file; 50 suit a chat", wholeNumber)
      .addOption(
        new Option("--accepted", "the accepted phrases instead, to import elsewhere").conflicts([
          "partSize",
          "tools",
          "again",
          "limit",
          "dataset",
        ]),
      )
      .addHelpText("after", ABOUT_EXPORT),
  ).action(exportTools);
  addDatasetOptions(
    subcommand(draft, "import", "take an assistant's answers as drafts")
      .argument("<files...>", "its answers; - reads standard input")
      .option("--model <name>", "the model that wrote them")
      .option("--dry-run", "only show what would be imported")
      .addHelpText("after", ABOUT_IMPORT),
  ).action(importFiles);
}
