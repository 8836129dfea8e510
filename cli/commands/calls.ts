import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { queryString } from "@/lib/client/transport";
import { stringifyJson } from "@/lib/platform/json";
import type { CallEntry, CallsPage } from "@/lib/traces/calls/call-entry";
import { CommandError, EXIT } from "../exit";
import { examples, inert, type OutputOptions, say, table } from "../output";
import { findServer, request, type Server } from "../server";

const POLL_MS = 1000;
const PAGE_ROWS = 1000;

const FILTERS = {
  tenant: "only this tenant's",
  user: "only this user's",
  tool: "only to the tool with this id",
  source: "only to this source's tools",
  run: "only this run's",
  outcome: "such as ok or tool_error, or failed for every failure and refusal",
  since: "every call from this date or time on, not just the last 50",
  until: "only before this time, or through this date",
};

type Options = OutputOptions & { follow?: boolean } & { [Name in keyof typeof FILTERS]?: string };

function show(calls: CallEntry[], { json }: OutputOptions): void {
  if (calls.length === 0) return;
  const cells = calls.map(({ at, tenantId, userId, tool, outcome, httpStatus = "", runId }) => [
    at,
    `${tenantId}/${userId}`,
    tool,
    `${outcome} ${httpStatus}`,
    runId,
  ]);
  console.log(json ? inert(calls.map((call) => stringifyJson(call)).join("\n")) : table(cells));
}

function read(server: Server, query: object): Promise<CallsPage> {
  return request(server, "GET", `/api/v1/calls?${queryString(query)}`);
}

async function calls({ follow, json, ...filters }: Options): Promise<void> {
  const server = findServer();
  let { since } = filters;
  if (since === undefined) {
    const { items } = await read(server, { ...filters, order: "newest", limit: 50 });
    if (!follow) return show(items.toReversed(), { json });
    since = items.at(-1)?.at;
  }
  // A reader such as `head` may have left.
  for (let cursor: string | undefined; process.stdout.writable; ) {
    const page = await read(server, { ...filters, since, cursor, limit: PAGE_ROWS }).catch(
      (error: unknown) => {
        // A follower outlasts a restart, and goes on from its cursor.
        const isAway = error instanceof CommandError && error.exitCode === EXIT.unreachable;
        if (!follow || !cursor || !(isAway || (error as CommandError).refusal?.retryable))
          throw error;
        say("The server is away. Trying again…");
      },
    );
    show(page?.items ?? [], { json });
    cursor = page?.nextCursor ?? cursor;
    if (page?.items.length === PAGE_ROWS) continue;
    if (!follow) return;
    await sleep(POLL_MS);
  }
}

export function addCalls(program: Command): void {
  const command = program.command("calls").description("show who called what, and what came of it");
  for (const [name, help] of Object.entries(FILTERS)) command.option(`--${name} <value>`, help);
  command
    .option("-f, --follow", "go on printing calls as they end")
    .option("--json", "print each call as a line of JSON")
    .addHelpText(
      "after",
      examples(
        "toolcrib calls --outcome failed --follow",
        "toolcrib calls --since 2026-03-01 --json",
      ),
    )
    .action(calls);
}
