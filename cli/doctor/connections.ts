import type { Reply } from "@/lib/api/contract";
import type { listConnections, ShownConnections } from "@/lib/api/contracts/connections";
import type { listSources } from "@/lib/api/contracts/sources";
import { pathSegment } from "@/lib/client/path-segment";
import { type Config, publicUrl } from "@/lib/platform/config";
import { findServer, request } from "../server";
import { type Finding, ok } from "./finding";
import { returning } from "./returning";

/** The sources whose users sign in at a provider, and where it sends them back to. */
type SignIns = { sources: string[]; redirectUri: string };

async function ofRunningNode(): Promise<SignIns> {
  const server = findServer();
  const get = <Answer>(path: string): Promise<Answer> =>
    request(server, "GET", `/api/v1/${path}`, undefined, AbortSignal.timeout(5000));
  const { items } = await get<Reply<typeof listSources>>("sources");
  const sources = items
    .filter(({ settings }) => (settings.connections as ShownConnections | undefined)?.oauth)
    .map(({ name }) => name);
  if (!sources[0]) return { sources, redirectUri: "" };
  const path = `sources/${pathSegment(sources[0])}/connections?limit=1`;
  return { sources, redirectUri: (await get<Reply<typeof listConnections>>(path)).redirectUri };
}

async function ofConfigFile(config: Config): Promise<SignIns> {
  const { readConfigFile } = await import("@/lib/manifest/config-file");
  const sources = Object.entries(readConfigFile(config)?.manifest.sources ?? {})
    .filter(([, { config }]) => config && "connections" in config && config.connections?.oauth)
    .map(([name]) => name);
  return { sources, redirectUri: `${publicUrl(config)}/api/connections/callback` };
}

/** Whether a user's browser can follow a connect link, and come back from the provider. */
export async function connections(config: Config): Promise<Finding> {
  const found = await ofRunningNode()
    .catch(() => ofConfigFile(config))
    .catch(() => undefined);
  if (!found?.sources.length) return ok("No source is known to have its users sign in.");
  return returning(config, `Users of ${found.sources.join(", ")}`, found.redirectUri);
}
