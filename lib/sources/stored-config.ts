import type { CatalogChange } from "@/lib/platform/change";
import { type Expected, etagOf, requireExpected } from "@/lib/platform/edits";
import { Failure } from "@/lib/platform/errors";
import type { Source } from "@/lib/platform/generated/client";
import type { JsonObject } from "@/lib/platform/json";
import type { Platform } from "@/lib/platform/platform";
import type { SourceConfig } from "./config";
import { shownConnections } from "./connections/settings";
import { withoutQuery } from "./http/config";

export async function getSourceRow(ctx: Platform, name: string): Promise<Omit<Source, "spec">> {
  const row = await ctx.db.source.findUnique({
    where: { name, deletedAt: null },
    omit: { spec: true },
  });
  if (!row) throw new Failure("not_found", `There is no source named ${name}.`);
  return row;
}

type Editable = Pick<Source, "configEpoch" | "ruleId" | "settings">;

/** The epoch stands for the configuration, because a hash of secrets would let a viewer guess them. */
export function sourceEtag({ configEpoch, ruleId, settings }: Editable): string {
  const { capture } = settings as JsonObject;
  return etagOf([configEpoch, ruleId, ...(capture ? [capture] : [])]);
}

export function requireSourceAs(expected: Expected, name: string, source: Editable | null): void {
  requireExpected(expected, `The source ${name}`, source ? sourceEtag(source) : undefined);
}

/** Until this change ends, nobody else configures, syncs or deletes these sources. */
export async function lockSources(tx: CatalogChange, names: string[]): Promise<void> {
  await tx.db.$executeRaw`SELECT FROM sources WHERE name = ANY(${names}) FOR NO KEY UPDATE`;
}

/** The whole configuration, secrets and inline spec included. */
export async function loadSourceConfig(ctx: Platform, name: string): Promise<SourceConfig> {
  const row = await ctx.db.source.findUnique({ where: { name, deletedAt: null } });
  if (!row) throw new Failure("not_found", `There is no source named ${name}.`);
  const config = ctx.keyring.privileged().credentials.unseal<SourceConfig>(row.sealedConfig);
  return config.type === "openapi" && row.spec !== null ? { ...config, spec: row.spec } : config;
}

/** Short settings that hold no secret. */
export const PLAIN_SETTINGS = [
  ...["type", "transport", "elicitation", "tools", "review", "include", "exclude"],
  ...["timeoutMs", "maxConcurrentCalls", "capture", "specFile", "command", "cwd", "path"],
];
const URLS = ["url", "specUrl", "baseUrl"];

/** What routes may return. A query, a header, a variable or an argument can each hold a secret. */
export function settingsOf(config: SourceConfig): JsonObject {
  const settings: JsonObject = {};
  for (const [field, value] of Object.entries(config)) {
    if (value === undefined) continue;
    if (PLAIN_SETTINGS.includes(field)) settings[field] = value as JsonObject[string];
    if (URLS.includes(field)) settings[field] = withoutQuery(String(value));
  }
  if ("headers" in config && config.headers) settings.headerNames = Object.keys(config.headers);
  if ("env" in config && config.env) settings.envNames = Object.keys(config.env);
  if ("auth" in config && config.auth) settings.authType = config.auth.type;
  if ("spec" in config && config.spec !== undefined) settings.inlineSpec = true;
  if ("connections" in config && config.connections) {
    settings.connections = shownConnections(config.connections) as JsonObject;
  }
  return settings;
}
