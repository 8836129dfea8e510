import type { Command } from "commander";
import type { Reply } from "@/lib/api/contract";
import type { listSources, syncSource } from "@/lib/api/contracts/sources";
import { pathSegment } from "@/lib/client/path-segment";
import { didYouMean } from "@/lib/platform/reading/did-you-mean";
import { CommandError, EXIT } from "../exit";
import {
  examples,
  jsonOption,
  notes,
  type OutputOptions,
  print,
  say,
  withProgress,
} from "../output";
import { findServer, request, type Server } from "../server";

type Report = Exclude<Reply<typeof syncSource>, { status: "queued" }>;
type Synced = { source: string } & (Report | { status: "failed"; error: string });
type SyncOptions = OutputOptions & { force?: boolean };

const SHOWN_SKIPPED = 10;

function syncText(synced: Synced): string {
  const { source } = synced;
  if (synced.status === "failed") return `${source}: failed. ${synced.error}`;
  if (synced.held) {
    return `${source}: held. ${synced.heldReason} If that is meant: toolcrib sync ${source} --force`;
  }
  const { added, changed, removed, pending, skipped } = synced;
  const counts = Object.entries({
    added,
    changed,
    removed,
    "waiting for review": pending,
    skipped: skipped.length,
  }).flatMap(([label, count]) => (count > 0 ? `${count} ${label}` : []));
  const unshown = skipped.length - SHOWN_SKIPPED;
  return [
    `${source}: ${counts.join(", ") || "up to date"}`,
    ...skipped.slice(0, SHOWN_SKIPPED).map(({ name, reason }) => `    ${name}: ${reason}`),
    ...(unshown > 0 ? [`    and ${unshown} more, which --json lists`] : []),
  ].join("\n");
}

async function syncOne(server: Server, source: string, force = false): Promise<Synced> {
  const path = `/api/v1/sources/${pathSegment(source)}/sync?wait=true&force=${force}`;
  try {
    const report = await withProgress(`Syncing ${source}`, request<Report>(server, "POST", path));
    return { source, ...report };
  } catch (error) {
    const code = error instanceof CommandError && error.refusal?.code;
    if (code !== "backend_unavailable" && code !== "invalid_source") throw error;
    return { source, status: "failed", error: (error as CommandError).message };
  }
}

/** Syncs in turn, and goes on past a source that fails. Plain output is printed as it comes. */
export async function syncEach(
  server: Server,
  sources: string[],
  options: SyncOptions,
): Promise<Synced[]> {
  const results: Synced[] = [];
  for (const source of sources) {
    const synced = await syncOne(server, source, options.force);
    if (!options.json) print(options, synced, syncText);
    if (synced.status !== "done") process.exitCode = EXIT.failed;
    results.push(synced);
  }
  return results;
}

async function sync(named: string[], options: SyncOptions): Promise<void> {
  if (options.force && named.length === 0) {
    throw new CommandError("--force can remove tools, so name the sources it is for.", EXIT.usage);
  }
  const server = findServer();
  const { items } = await request<Reply<typeof listSources>>(server, "GET", "/api/v1/sources");
  const known = items.map(({ name }) => name);
  const unknown = named.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    const fix = didYouMean(unknown, known) ?? "Declare it with `toolcrib apply`.";
    throw new CommandError(`There is no source named ${unknown}. ${fix}`, EXIT.usage);
  }
  if (known.length === 0) say("There are no sources. Declare some with `toolcrib apply`.");
  const syncs = await syncEach(server, named.length > 0 ? named : known, options);
  if (options.json) print(options, { syncs }, String);
}

export function addSync(program: Command): void {
  program
    .command("sync")
    .summary("bring sources' tools into the catalog")
    .description("bring sources' tools into the catalog, and wait until they can be searched")
    .argument("[sources...]", "names of sources (default: all)")
    .option("--force", "apply a listing that was held because it drops most of the tools")
    .addOption(jsonOption())
    .addHelpText(
      "after",
      notes("It goes on past a source that fails or is held, and then exits with 1."),
    )
    .addHelpText("after", examples("toolcrib sync", "toolcrib sync billing --force"))
    .action(sync);
}
