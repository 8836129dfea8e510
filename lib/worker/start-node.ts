import type { Logger } from "pino";
import { makeSearchable } from "@/lib/discovery/make-searchable";
import { requestUpdate } from "@/lib/discovery/operator-search/update-index";
import { type CreatedCredentials, ensureFirstCredentials } from "@/lib/identity/first-credentials";
import { applyConfigFile, readConfigFile } from "@/lib/manifest/config-file";
import { asSystem } from "@/lib/platform/change";
import type { Config } from "@/lib/platform/config";
import { loggable } from "@/lib/platform/errors";
import { openPlatform, type Platform, publishPlatform } from "@/lib/platform/platform";
import { beginStopping } from "@/lib/platform/stopping";
import { otlpProtocol } from "@/lib/platform/telemetry/otlp-protocol";
import { exportSpansTo } from "@/lib/platform/telemetry/spans";
import { keepFreeingMemory } from "./free-memory";
import { startJobs } from "./start-jobs";

export interface Node {
  ctx: Platform;
  created: CreatedCredentials;
  stop(): Promise<void>;
}

/** Everything of a node but its HTTP server. It waits for Postgres, and for no backend or model. */
export async function startNode(config: Config, log?: Logger): Promise<Node> {
  const full = config.TOOLCRIB_ROLE === "all";
  const file = full ? readConfigFile(config) : undefined;
  const protocol = otlpProtocol(process.env);
  const ctx = await openPlatform(config, log);
  let stopJobs: (() => Promise<void>) | undefined;
  try {
    if (protocol) {
      const { openOtlp } = await import("@/lib/platform/telemetry/otlp");
      exportSpansTo(ctx, openOtlp(protocol));
    }
    if (file) await applyConfigFile(ctx, file);
    if (full) stopJobs = await startJobs(ctx);
    const created = full ? await ensureFirstCredentials(asSystem(ctx)) : {};
    if (full && config.MEILISEARCH_URL) await requestUpdate(ctx);
    publishPlatform(ctx);
    keepFreeingMemory(ctx);
    makeSearchable(ctx).catch((error) => ctx.log.warn(loggable(error), "the index is not ready"));
    const stop = async (): Promise<void> => {
      beginStopping(ctx);
      publishPlatform(undefined);
      await stopJobs?.();
      await ctx.close();
    };
    return { ctx, created, stop };
  } catch (error) {
    await stopJobs?.();
    await ctx.close();
    throw error;
  }
}
