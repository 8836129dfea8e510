import { currentMirror } from "@/lib/catalog/mirror";
import { loggable } from "@/lib/platform/errors";
import { type Platform, platformOf } from "@/lib/platform/platform";
import type { RequestContext } from "@/lib/platform/request";
import type { Backend, BackendHooks } from "./backend";
import type { SourceConfig } from "./config";
import { openFunctionsBackend } from "./functions/backend";
import { openMcpBackend } from "./mcp/backend";
import { openOpenApiBackend } from "./openapi/backend";
import { syncSoon } from "./schedule-sync";
import { sourcesState } from "./state";
import { loadSourceConfig } from "./stored-config";

export type OpenBackend = { configEpoch: number; backend: Promise<Backend> };

async function closeBackend(open: OpenBackend | undefined): Promise<void> {
  await open?.backend.then((backend) => backend.close()).catch(() => undefined);
}

function backendsOf(ctx: Platform): Map<string, OpenBackend> {
  const state = sourcesState(ctx);
  if (state.backends) return state.backends;
  const backends = new Map<string, OpenBackend>();
  ctx.onClose(() => Promise.all([...backends.values()].map(closeBackend)));
  state.backends = backends;
  return backends;
}

export function openBackend(config: SourceConfig, hooks: BackendHooks): Backend {
  if (config.type === "openapi") return openOpenApiBackend(config, hooks);
  return config.type === "mcp"
    ? openMcpBackend(config, hooks)
    : openFunctionsBackend(config, hooks);
}

/** This node's way to a source, opened anew when its configuration has changed. */
export function backendFor(
  ctx: Platform,
  { name, configEpoch }: { name: string; configEpoch: number },
): Promise<Backend> {
  const backends = backendsOf(ctx);
  const known = backends.get(name);
  if (known && known.configEpoch >= configEpoch) return known.backend;
  void closeBackend(known);

  const node = platformOf(ctx);
  const log = node.log.child({ source: name });
  const onListChanged = (): void => {
    syncSoon(node, name, "notification").catch((error) =>
      log.warn(loggable(error), "no sync queued"),
    );
  };
  const backend = loadSourceConfig(ctx, name).then((config) =>
    openBackend(config, { log, onListChanged }),
  );
  backends.set(name, { configEpoch, backend });
  backend.catch(() => backends.get(name)?.backend === backend && backends.delete(name));
  return backend;
}

export async function closeDeletedBackends(ctx: RequestContext): Promise<void> {
  const { sources } = await currentMirror(ctx);
  const backends = backendsOf(ctx);
  for (const [name, opened] of backends) {
    if (!sources.get(name)?.deleted) continue;
    backends.delete(name);
    void closeBackend(opened);
  }
}

/** No call reaches a session whose connection is gone. This keeps it from lingering until it is idle. */
export async function closeEndedSessions(ctx: Platform): Promise<void> {
  for (const { backend } of sourcesState(ctx).backends?.values() ?? []) {
    const sessions = (await backend.catch(() => undefined))?.sessions;
    const ids = sessions?.connectionIds() ?? [];
    if (ids.length === 0) continue;
    const { rows } = await ctx.pool.query<{ id: string }>(
      "SELECT unnest($1::text[]) AS id EXCEPT SELECT id FROM connections WHERE id = ANY($1) AND NOT expired",
      [ids],
    );
    sessions?.close(rows.map(({ id }) => id));
  }
}
