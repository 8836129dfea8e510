import type { Pool, QueryResultRow } from "pg";
import type { VersionStatus } from "@/lib/platform/generated/client";
import type { JsonObject } from "@/lib/platform/json";
import { lookUp } from "@/lib/platform/look-up";
import type { CaptureMode } from "./capture-setting";
import { type Card, type ModelCard, searchedCard } from "./card";
import { type ConnectionRules, connectionRulesOf } from "./connection-standing";
import type { SideEffect } from "./definition";

export interface SourceRow {
  name: string;
  ruleId: string | null;
  /** At its own address. */
  down: boolean;
  /** The tenants' and users' own addresses that are down. */
  downAt?: string[];
  connections?: ConnectionRules;
  deleted: boolean;
  configEpoch: number;
  maxConcurrentCalls: number | null;
  capture?: CaptureMode | null;
}

export interface ToolRow {
  id: string;
  enabled: boolean;
  ruleId: string | null;
  approval: string | null;
  allowIf: string | null;
  /** What search reads: `ownCard` with `modelCard` under it. */
  card: Card | null;
  ownCard: Card | null;
  modelCard: ModelCard | null;
  activeVersion: number | null;
  /** Whether its source still lists it. */
  listed: boolean;
  catchAll: boolean;
  /** The epoch at which it, its card or one of its versions last changed. */
  epoch: number;
}

export interface VersionRow {
  number: number;
  digest: string;
  sideEffect: SideEffect;
  tokens: number;
  status: VersionStatus;
  replacement: string | null;
  /** Milliseconds since 1970. */
  sunsetAt: number | null;
}

export interface Changes {
  epoch: number;
  revision: number;
  sources: SourceRow[];
  tools: (ToolRow & { sourceName: string })[];
  versions: (VersionRow & { toolId: string })[];
  rules: { id: string; definition: JsonObject }[];
  agents: { name: string; definition: JsonObject }[];
  policies: { name: string; definition: JsonObject }[];
}

/** The tools written since an epoch. What a sync has staged wins, and is always the newer. */
const CHANGED = `(
  SELECT id, source_name, enabled, rule_id, approval, allow_if, card, model_card,
    epoch, active_version, listed_digest, catch_all, NULL::jsonb AS retired
  FROM tools WHERE epoch > $1 AND (SELECT true FROM staged_tools WHERE tool_id = id) IS NULL
  UNION ALL
  SELECT id, source_name, enabled, rule_id, approval, allow_if, card, model_card,
    s.epoch, s.active_version, s.listed_digest, s.catch_all, retired
  FROM staged_tools s, ${lookUp("tools", "id = s.tool_id")} WHERE s.epoch > $1)`;

const TOOLS = `
  SELECT id, source_name AS "sourceName", enabled, rule_id AS "ruleId", approval,
    allow_if AS "allowIf", card AS "ownCard", model_card AS "modelCard", epoch,
    active_version AS "activeVersion", listed_digest IS NOT NULL AS listed, catch_all AS "catchAll"
  FROM ${CHANGED} t`;

/** A `VersionRow`, of `tool_versions` joined with the `retired` that a sync may have staged. */
export const VERSION_COLUMNS = `number, digest, side_effect AS "sideEffect", tokens,
  coalesce(retired -> number::text ->> 'status', status::text) AS status,
  coalesce(replacement, retired -> number::text ->> 'replacement') AS replacement,
  (extract(epoch FROM sunset_at) * 1000)::float8 AS "sunsetAt"`;

/** The first read, from an epoch below zero, leaves out the old versions. */
const VERSIONS = `
  SELECT tool_id AS "toolId", ${VERSION_COLUMNS}
  FROM ${CHANGED} t, ${lookUp("tool_versions", "tool_id = t.id")}
  WHERE $1 >= 0 OR status IN ('active', 'pending')
    OR number = (SELECT max(number) FROM tool_versions WHERE tool_id = t.id)`;

const SOURCES = `
  SELECT name, rule_id AS "ruleId", health = 'down' AS down,
    (settings->>'maxConcurrentCalls')::int AS "maxConcurrentCalls", settings->>'capture' AS capture,
    ARRAY(SELECT base_url FROM outages WHERE source_name = name) AS "downAt",
    CASE WHEN settings ? 'connections' THEN settings END AS connections,
    deleted_at IS NOT NULL AS deleted, config_epoch AS "configEpoch"
  FROM sources`;

const RULES = "SELECT id, definition FROM rules WHERE id = ANY($1) AND id <> ALL($2)";

/** All sources, agents and policies, and the tools new since `epoch` with their rules, at one instant. */
export async function readChanges(
  pool: Pool,
  epoch: number,
  knownRules: string[],
): Promise<Changes> {
  const client = await pool.connect();
  async function read<Row extends QueryResultRow>(
    text: string,
    ...values: unknown[]
  ): Promise<Row[]> {
    return (await client.query<Row>(text, values)).rows;
  }
  let committed = false;
  try {
    // For a large catalog Postgres would spend longer compiling these queries than running them.
    await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL jit = off");
    const [state = { epoch, revision: 0 }] = await read<Pick<Changes, "epoch" | "revision">>(
      "SELECT epoch, revision FROM policy_state",
    );
    const sources: Changes["sources"] = await read(SOURCES);
    for (const source of sources) source.connections = connectionRulesOf(source.connections);
    const tools: Changes["tools"] = await read(TOOLS, epoch);
    for (const tool of tools) tool.card = searchedCard(tool.ownCard, tool.modelCard?.phrases);
    const ruleIds = new Set([...sources, ...tools].map(({ ruleId }) => ruleId));
    const changes: Changes = {
      ...state,
      sources,
      tools,
      versions: await read(VERSIONS, epoch),
      rules: await read(RULES, [...ruleIds], knownRules),
      agents: await read("SELECT name, definition FROM agents"),
      policies: await read('SELECT name, definition FROM policies ORDER BY name COLLATE "C"'),
    };
    await client.query("COMMIT");
    committed = true;
    return changes;
  } finally {
    client.release(!committed);
  }
}
