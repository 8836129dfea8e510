import { setTimeout as sleep } from "node:timers/promises";
import { currentMirror, type Mirror } from "@/lib/catalog/mirror";
import type { RequestContext } from "@/lib/platform/request";
import { discoveryState } from "../state";
import { type Connection, connect } from "./connection";
import { readMark } from "./mark";
import type { IndexState } from "./tool-search";

/** A Meilisearch that hangs must not make a health check or a listing hang with it. */
const PATIENCE_MS = 300;

/** The epoch that the index has reached, or why it has none. */
type Reading = number | "building" | "unreachable";

export interface IndexProbe {
  last: Reading;
  asking?: Promise<void>;
}

function read(connection: Connection): Promise<Reading> {
  return readMark(connection).then(
    (reached) => reached ?? "building",
    () => "unreachable",
  );
}

function stateAt(reading: Reading, mirror: Mirror): IndexState {
  if (typeof reading === "string") return reading;
  for (const tool of mirror.tools.values()) if (tool.epoch > reading) return "behind";
  return "ready";
}

/**
 * Asks Meilisearch, one request at a time. If it is slow to say, its last answer stands, unless the
 * caller is `patient` and the server is not already known to be down.
 */
export async function indexState(ctx: RequestContext, patient = false): Promise<IndexState> {
  const connection = connect(ctx, "typing");
  if (!connection) return "absent";
  const probe = discoveryState(ctx).indexProbe;
  probe.asking ??= read(connection).then((reading) => {
    probe.last = reading;
    probe.asking = undefined;
  });
  if (patient && probe.last !== "unreachable") await probe.asking;
  else await Promise.race([probe.asking, sleep(PATIENCE_MS, undefined, { ref: false })]);
  return stateAt(probe.last, await currentMirror(ctx));
}
