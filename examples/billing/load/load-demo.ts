import { readFileSync } from "node:fs";
import path from "node:path";
import type { ApiContext } from "@/lib/api/route";
import { requestSync } from "@/lib/api/source-operations";
import { createClient } from "@/lib/client/client";
import { isToolcribError } from "@/lib/client/errors";
import type { ConnectionOwner } from "@/lib/client/wire";
import { putDataset } from "@/lib/datasets/change-dataset";
import { decideApproval } from "@/lib/execution/decide-approval";
import { putDirectoryRecord } from "@/lib/identity/directory";
import { createKey, findLiveKey } from "@/lib/identity/keys";
import { keep, readKept } from "@/lib/platform/embedded/data-folder";
import { listAudit } from "@/lib/platform/list-audit";
import { packageRoot } from "@/lib/platform/package-root";
import { currentPlatform } from "@/lib/platform/platform";
import { beginRequest } from "@/lib/platform/request";
import { type Calendar, pushConnections } from "./connections";
import { DIRECTORY } from "./directory";
import { makeSampleRuns } from "./sample-runs";

export interface LoadOptions {
  /** Told of each step before it starts. */
  onProgress?(line: string): void;
}

export interface Loaded {
  /** Starts runs, unless it was revoked. The example agents read it from `TOOLCRIB_KEY`. */
  serviceKey?: string;
  /** A search to paste into a shell, if its user may still start a run. It lasts as long as that. */
  curl?: string;
}

interface Server extends LoadOptions {
  url: string;
  dataDir: string;
  calendar: Calendar;
}

const SOURCES = ["billing", "support", "calendar", "reporting", "exports"];
const DATASET = "billing";

export function evalsFile(): { name: string; text: string } {
  const name = "evals.yaml";
  return {
    name,
    text: readFileSync(path.join(packageRoot(), "examples", "billing", name), "utf8"),
  };
}

/** The demo acts within the node, so it needs no key that its user could revoke. */
function asDemo(): Promise<ApiContext> {
  return beginRequest({
    ...currentPlatform(),
    actor: "demo",
    reach: {},
    caller: { kind: "anonymous" },
  });
}

/** The audit log remembers what was seeded, even after its user has changed or removed it. */
async function hasHistory(noun: string, subject: string): Promise<boolean> {
  return (await listAudit(currentPlatform(), { noun, subject, limit: 1 })).total > 0;
}

/** The server reads sources, rules, cards and agents from toolcrib.yaml. This adds the rest, once. */
export async function loadDemo(server: Server): Promise<Loaded> {
  server.onProgress?.("Importing the example's tools…");
  const ctx = await asDemo();
  await Promise.all(SOURCES.map((name) => requestSync(ctx, name, { wait: true, force: false })));
  // A data folder may have been seeded before the example had a calendar.
  await ((await hasHistory("dataset", DATASET)) ? connectUsers(server) : seed(server));

  const serviceKey = await liveServiceKey(server);
  return { serviceKey, curl: serviceKey && (await searchToTry(server.url, serviceKey)) };
}

/** Each step takes up where an earlier start was cut short. The dataset is last, and marks the end. */
async function seed(server: Server): Promise<void> {
  server.onProgress?.("Making a few sample runs…");
  const ctx = await asDemo();
  for (const [ids, facts] of DIRECTORY) {
    const subject = Object.values(ids).join("/");
    if (!(await hasHistory("directory", subject))) await putDirectoryRecord(ctx, ids, facts);
  }

  const hash = ctx.keyring.hash(readKept(server.dataDir, "service-key") ?? "");
  if (!(await ctx.db.apiKey.findUnique({ where: { hash } }))) {
    const created = await createKey(ctx, { kind: "service", name: "Billing example" });
    keep(server.dataDir, "service-key", created.key);
  }

  const key = await liveServiceKey(server);
  if (key) {
    await connectUsers(server);
    const operator = { ...ctx, reach: {}, isProduct: false, isKey: false };
    await makeSampleRuns(
      createClient({ url: server.url, key }),
      (approvalId) => decideApproval(operator, approvalId, { decision: "approve" }),
      await ctx.db.run.count({ where: { kind: "agent" } }),
    );
  }
  await putDataset(await asDemo(), DATASET, { file: evalsFile() });
}

async function connectUsers(server: Server): Promise<void> {
  const key = await liveServiceKey(server);
  if (!key) return;
  const isNew = async (owner: ConnectionOwner): Promise<boolean> =>
    !(await hasHistory("connection", ["calendar", ...Object.values(owner)].join("/")));
  await pushConnections(createClient({ url: server.url, key }), server.calendar, isNew);
}

async function liveServiceKey({ dataDir }: Server): Promise<string | undefined> {
  const key = readKept(dataDir, "service-key");
  return key && (await findLiveKey(await asDemo(), key)) ? key : undefined;
}

async function searchToTry(url: string, key: string): Promise<string | undefined> {
  try {
    const principal = { tenantId: "acme", userId: "support-1" };
    const run = await createClient({ url, key }).startRun({ principal });
    return [
      `curl -s ${url}/api/v1/runs/${run.id}/search`,
      `-H 'Authorization: Bearer ${run.token}'`,
      `-H 'Content-Type: application/json'`,
      `-d '{"query": "show the last refund", "limit": 3}'`,
    ].join(" \\\n  ");
  } catch (error) {
    if (!isToolcribError(error, "not_authorized")) throw error;
    return undefined;
  }
}
