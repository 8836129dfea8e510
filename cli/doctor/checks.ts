import { accessSync, constants, existsSync } from "node:fs";
import path from "node:path";
import which from "which";
import type { NodeHealth } from "@/lib/api/node-health";
import type { Config } from "@/lib/platform/config";
import { cachedBin, condaName, findConda } from "@/lib/platform/embedded/install";
import { messageOf } from "@/lib/platform/errors";
import { CommandError } from "../exit";
import { listen } from "../launch/http-server";
import { HOW_TO_ADD_MEILISEARCH } from "../launch/storage";
import { findServer, request, serverUrl } from "../server";
import { readSettings } from "../settings";
import { connections } from "./connections";
import { postgres, secret } from "./database";
import { type Finding, failed, ok, warning } from "./finding";
import { signIn } from "./sign-in";

export type Check = { name: string } & Finding;

function ask(url: string, key?: string): Promise<Response | undefined> {
  return fetch(url, {
    headers: key ? { authorization: `Bearer ${key}` } : {},
    signal: AbortSignal.timeout(5000),
  }).catch(() => undefined);
}

async function dataFolder({ TOOLCRIB_DATA_DIR: dataDir }: Config): Promise<Finding> {
  let nearest = dataDir;
  while (!existsSync(nearest)) nearest = path.dirname(nearest);
  accessSync(`${nearest}/`, constants.W_OK);
  return ok(nearest === dataDir ? dataDir : `${dataDir} will be made at the first start.`);
}

async function meilisearch({ MEILISEARCH_URL: url, MEILISEARCH_KEY }: Config): Promise<Finding> {
  if (url) {
    const response = await ask(`${url.replace(/\/+$/, "")}/version`, MEILISEARCH_KEY);
    if (response?.ok) return ok("It answers at MEILISEARCH_URL.");
    return warning(
      response
        ? `MEILISEARCH_URL answered ${response.status}. Check MEILISEARCH_KEY.`
        : "Nothing answers at MEILISEARCH_URL. The console searches without it meanwhile.",
    );
  }
  const found = which.sync("meilisearch", { nothrow: true }) ?? cachedBin(condaName("meilisearch"));
  if (found) return ok(`Embedded: ${found}`);
  return findConda()
    ? ok("Embedded: it will be installed from conda-forge.")
    : warning(`The console will search without it. ${HOW_TO_ADD_MEILISEARCH}`);
}

/** Only an admin key without limits may list the keys, and the refusal names its sources. */
async function limitOfKey(): Promise<string | undefined> {
  try {
    await request(findServer(), "GET", "/api/v1/keys");
  } catch (error) {
    if (error instanceof CommandError && error.refusal?.code === "forbidden") return error.message;
    throw error;
  }
}

function faultsOf({ ranker, toolIndex }: NodeHealth): string {
  const model = "search matches words only. Its log says why, unless the model is turned off";
  const index = "Meilisearch does not answer, so the console searches without it";
  const faults = [ranker === "lexical" && model, toolIndex === "unreachable" && index];
  return `${faults.filter(Boolean).join("; ")}.`;
}

async function node(config: Config): Promise<Finding> {
  const url = serverUrl(config);
  const response = await ask(`${url}/api/health`);
  const health = await response?.json().catch(() => undefined);
  if (response?.status === 503) return warning(`${url} is starting, stopping or cannot serve.`);
  if (response?.ok && health?.status) {
    await request(findServer(), "GET", "/api/v1/tools?limit=1");
    const limit = await limitOfKey();
    if (limit) return warning(`${url} takes the key, but it is limited to some sources. ${limit}`);
    return health.status === "ok"
      ? ok(`${url} is healthy and takes the admin key.`)
      : warning(`${url} is degraded: ${faultsOf(health)}`);
  }
  if (process.env.TOOLCRIB_URL) return failed(`No Toolcrib answers at ${url}.`);
  await (await listen(config.HOST, config.PORT)).drain();
  return ok(`None is running, and port ${config.PORT} is free.`);
}

const CHECKS: Record<string, (config: Config) => Promise<Finding>> = {
  "data folder": dataFolder,
  secret,
  postgres,
  meilisearch,
  connections,
  "sign-in": signIn,
  node,
};

export async function runChecks(): Promise<Check[]> {
  const config = readSettings();
  return Promise.all(
    Object.entries(CHECKS).map(async ([name, check]) => ({
      name,
      ...(await check(config).catch((error) => failed(messageOf(error)))),
    })),
  );
}
