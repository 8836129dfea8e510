// How a session begins, in 2026-07-28 and in the revisions before it.
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  LATEST_PROTOCOL_VERSION,
  PROTOCOL_VERSION_META_KEY,
  SERVER_INFO_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
} from "@modelcontextprotocol/client";
import { isJsonObject, type Json, type JsonObject } from "@/lib/platform/json";
import type { Listing } from "@/lib/sources/backend";
import type { Mode } from "@/lib/sources/question";
import manifest from "@/package.json";
import { nonsense } from "./read-message";
import { MODERN_REVISION } from "./transport";

const CLIENT_INFO = { name: "toolcrib", version: manifest.version };

/** What every request of 2026-07-28 says. A call may declare more. */
const ENVELOPE = {
  [PROTOCOL_VERSION_META_KEY]: MODERN_REVISION,
  [CLIENT_INFO_META_KEY]: CLIENT_INFO,
  [CLIENT_CAPABILITIES_META_KEY]: {},
};

// On every call's path, where Node 20 takes several times as long to spread as to assign.
export function withMeta(
  revision: string | undefined,
  params: JsonObject,
  meta?: JsonObject,
  progressToken?: number,
): JsonObject {
  const envelope = revision === MODERN_REVISION ? ENVELOPE : undefined;
  if (!meta && !progressToken && !envelope) return params;
  const _meta: JsonObject = Object.assign(progressToken ? { progressToken } : {}, envelope, meta);
  return Object.assign({}, params, { _meta });
}

export const UNKNOWN_REVISION = nonsense("it speaks no known revision of MCP");

export function capabilitiesFor(modes: readonly Mode[]): JsonObject {
  const elicitation = Object.fromEntries(modes.map((mode) => [mode, {}]));
  return modes.length > 0 ? { elicitation } : {};
}

export function initializeParams(modes: readonly Mode[]): JsonObject {
  const capabilities = capabilitiesFor(modes);
  return { protocolVersion: LATEST_PROTOCOL_VERSION, capabilities, clientInfo: CLIENT_INFO };
}

function fieldOf(value: Json | undefined, name: string): Json | undefined {
  return isJsonObject(value) ? value[name] : undefined;
}

function identityOf(info: Json | undefined): Listing["server"] {
  const [name, version] = [fieldOf(info, "name"), fieldOf(info, "version")];
  return typeof name === "string" && typeof version === "string" ? { name, version } : undefined;
}

/** Undefined unless the server speaks 2026-07-28. */
export function readDiscovery({
  supportedVersions,
  capabilities,
  _meta,
}: JsonObject): { server: Listing["server"]; announcesChanges: boolean } | undefined {
  if (!Array.isArray(supportedVersions) || !supportedVersions.includes(MODERN_REVISION)) {
    return undefined;
  }
  return {
    server: identityOf(fieldOf(_meta, SERVER_INFO_META_KEY)),
    announcesChanges: Boolean(fieldOf(fieldOf(capabilities, "tools"), "listChanged")),
  };
}

export function readInitialized({ protocolVersion, serverInfo }: JsonObject): {
  revision: string | undefined;
  server: Listing["server"];
} {
  const revision = SUPPORTED_PROTOCOL_VERSIONS.find((known) => known === protocolVersion);
  return { revision, server: identityOf(serverInfo) };
}
