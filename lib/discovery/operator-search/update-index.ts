import type { RecordAny } from "meilisearch";
import { currentMirror, type Mirror, type ToolRecord } from "@/lib/catalog/mirror";
import { coalesce } from "@/lib/platform/coalesce";
import { Failure } from "@/lib/platform/errors";
import { enqueue } from "@/lib/platform/jobs";
import type { Platform } from "@/lib/platform/platform";
import { beginRequest } from "@/lib/platform/request";
import { withClient } from "@/lib/platform/with-client";
import { discoveryState } from "../state";
import { type Connection, codeOf, completed, connect, isMeilisearchError } from "./connection";
import { type IndexRecord, LAYOUT, recordsOf, SETTINGS } from "./index-record";
import { indexState } from "./index-state";
import { MARK_KEY, type Mark, readMark } from "./mark";

const WRITER_LOCK = 72_707_401;
/** Definitions are read a few at a time; Meilisearch is quickest with many records at once. */
const READ_AT_ONCE = 250;
const SENT_AT_ONCE = 20_000;
/** In a larger index, Meilisearch takes seconds over any change. */
const QUICK_UP_TO = 15_000;

/** One writer among all nodes, or an older record could land on a newer one. */
export function asWriter<Result>(
  ctx: Platform,
  work: (mirror: Mirror) => Promise<Result>,
): Promise<Result> {
  return withClient(ctx.config.DATABASE_URL ?? "", async (client) => {
    await client.query("SELECT pg_advisory_lock($1)", [WRITER_LOCK]);
    return work(await currentMirror(await beginRequest(ctx)));
  });
}

/** The mark goes with the last records, as each write costs Meilisearch a pass over its whole index. */
async function send(
  ctx: Platform,
  { client, index }: Connection,
  tools: ToolRecord[],
  mark: Mark,
): Promise<void> {
  const write = (documents: RecordAny[]): Promise<void> =>
    completed(client.index(index.uid).updateDocuments(documents, { primaryKey: "key" }));
  const records: IndexRecord[] = [];
  for (let start = 0; start < tools.length; start += READ_AT_ONCE) {
    if (records.length >= SENT_AT_ONCE) await write(records.splice(0));
    records.push(...(await recordsOf(ctx, tools.slice(start, start + READ_AT_ONCE))));
  }
  await write([...records, { key: MARK_KEY, ...mark }]);
}

function drop({ client, index }: Connection): Promise<void> {
  return completed(client.deleteIndex(index.uid), "index_not_found");
}

async function build(ctx: Platform, connection: Connection, mirror: Mirror): Promise<void> {
  const { epoch } = mirror;
  await drop(connection);
  await completed(connection.index.updateSettings(SETTINGS));
  await send(ctx, connection, [...mirror.tools.values()], { epoch, layout: LAYOUT });
}

/** Sends the tools that changed since the index's mark. False if it has none to go on from. */
export async function sendChanges(
  ctx: Platform,
  connection: Connection,
  mirror: Mirror,
): Promise<boolean> {
  const reached = await readMark(connection);
  const { epoch } = mirror;
  // An index from the future belongs to a database that has since been restored from a backup.
  if (reached === undefined || reached > epoch) return false;
  const changed = [...mirror.tools.values()].filter((tool) => tool.epoch > reached);
  if (changed.length === 0) return true;
  await send(ctx, connection, changed, { epoch });
  return true;
}

async function update(ctx: Platform, connection: Connection): Promise<void> {
  try {
    await asWriter(ctx, async (mirror) => {
      if (!(await sendChanges(ctx, connection, mirror))) await build(ctx, connection, mirror);
    });
  } catch (error) {
    if (!isMeilisearchError(error)) throw error;
    ctx.log.warn({ error: error.name, code: codeOf(error) }, "the console's index was not updated");
  }
}

/**
 * Resolves once the index holds every change so far, building it if it is lost, or once Meilisearch
 * has failed. The console does without it then, and the next minute's job tries again.
 */
export async function updateIndex(ctx: Platform): Promise<void> {
  const connection = connect(ctx, "work");
  if (!connection) return;
  const state = discoveryState(ctx);
  state.updateIndex ??= coalesce(() => update(ctx, connection));
  await state.updateIndex();
}

export function requestUpdate(ctx: Platform): Promise<void> {
  return enqueue(ctx, "updateIndex", {}, { key: "updateIndex" });
}

/**
 * Leaves a large index to the worker, which brings in the changes of many syncs at once. So too one
 * that is down, since a server that hangs would hold up the caller.
 */
export async function updateIndexIfQuick(ctx: Platform): Promise<void> {
  const request = await beginRequest(ctx);
  const { tools } = await currentMirror(request);
  const isQuick = tools.size <= QUICK_UP_TO && (await indexState(request, true)) !== "unreachable";
  await (isQuick ? updateIndex(ctx) : requestUpdate(ctx));
}

/** Drops the index and has the worker build it anew from Postgres. */
export async function rebuildIndex(ctx: Platform): Promise<{ status: "queued" }> {
  const connection = connect(ctx, "work");
  if (!connection) {
    throw new Failure("conflict", "There is no index to rebuild. Set MEILISEARCH_URL to have one.");
  }
  await asWriter(ctx, () => drop(connection)).catch((cause: unknown) => {
    if (!isMeilisearchError(cause)) throw cause;
    const message = "Meilisearch does not answer. Check MEILISEARCH_URL and MEILISEARCH_KEY.";
    throw new Failure("service_unavailable", message, { cause });
  });
  await requestUpdate(ctx);
  return { status: "queued" };
}
