import path from "node:path";
import { z } from "zod";
import { contextLimitsSchema } from "./context-limits";
import { inPlainWords } from "./reading/plain-words";
import { labelSchema } from "./schemas";

const url = z.url({ protocol: /^https?$/, error: "must be an http or https URL" });
const positive = z.coerce.number().positive();
const list = z.string().transform((text) => text.split(/[\s,]+/).filter(Boolean));

const scope = z.string().regex(/^[!#-[\]-~]+$/, "must be OAuth scopes, such as tools.use");

const claimPair = z
  .string()
  .regex(
    /^(userId|tenantId|roles|scopes|plan|region|flags)=./,
    "must be field=claim pairs, with the fields userId, tenantId, roles, scopes, plan, region and flags",
  );

const limitPairs = list
  .pipe(z.array(z.string().regex(/^\w+=\d+$/, "must be like result_tokens=1000,schemas=1")))
  .transform((pairs): unknown =>
    Object.fromEntries(pairs.map((pair) => pair.split("=")).map(([name, n]) => [name, Number(n)])),
  );

const envSchema = z.object({
  PORT: z.coerce.number().int().min(0).max(65_535).default(3000),
  HOST: z.string().default("127.0.0.1"),
  DATABASE_URL: z.string().optional(),
  MEILISEARCH_URL: url.optional(),
  MEILISEARCH_KEY: z.string().optional(),
  TOOLCRIB_DATA_DIR: z.string().default(".toolcrib"),
  TOOLCRIB_CONFIG: z.string().optional(),
  TOOLCRIB_PUBLIC_URL: url.optional(),
  TOOLCRIB_ALLOWED_HOSTS: list.default([]),
  // How many proxies in front of this node each add their peer to X-Forwarded-For.
  TOOLCRIB_TRUSTED_PROXIES: z.coerce.number().int().min(0).default(0),
  TOOLCRIB_ROLE: z.enum(["all", "discovery"]).default("all"),
  TOOLCRIB_LOG_LEVEL: z.enum(["debug", "info", "warn", "error", "silent"]).default("info"),

  TOOLCRIB_SECRET: z.string().optional(),
  TOOLCRIB_PREVIOUS_SECRET: z.string().optional(),
  TOOLCRIB_DISCOVERY_KEY: z.string().optional(),
  TOOLCRIB_ADMIN_KEY: z.string().optional(),
  TOOLCRIB_ADMIN_EMAIL: z.string().optional(),
  TOOLCRIB_ADMIN_PASSWORD: z.string().optional(),

  TOOLCRIB_RUN_TTL_SECONDS: positive.default(3600),
  // For runs that have no agent.
  TOOLCRIB_RUN_LIMITS: limitPairs.pipe(contextLimitsSchema).optional(),
  TOOLCRIB_SYNC_INTERVAL_SECONDS: positive.default(300),
  TOOLCRIB_SEALED_RETENTION_DAYS: positive.default(7),
  TOOLCRIB_TRACE_RETENTION_DAYS: positive.default(30),
  TOOLCRIB_CALL_LOG_RETENTION_DAYS: positive.default(90),

  // Calls a minute. A tenant and a user get as many searches and reads of results besides.
  TOOLCRIB_RATE_LIMIT_TENANT: positive.optional(),
  TOOLCRIB_RATE_LIMIT_USER: positive.optional(),
  TOOLCRIB_RATE_LIMIT_TOOL: positive.optional(),

  TOOLCRIB_WEBHOOK_URL: url.optional(),
  TOOLCRIB_WEBHOOK_SECRET: z.string().optional(),
  TOOLCRIB_AUTHZEN_URL: url.optional(),
  TOOLCRIB_AUTHZEN_TOKEN: z.string().optional(),

  TOOLCRIB_JWT_ISSUER: z.string().optional(),
  TOOLCRIB_JWT_AUDIENCE: z.string().optional(),
  TOOLCRIB_JWT_JWKS_URL: url.optional(),
  // What a client is told to ask that issuer for, or `none`.
  TOOLCRIB_JWT_SCOPES: list
    .pipe(z.array(scope))
    .transform((scopes) => scopes.filter((one) => one !== "none"))
    .default(["openid"]),
  // `field=claim` pairs, such as `tenantId=org.id,roles=groups`.
  TOOLCRIB_JWT_CLAIMS: list.pipe(z.array(claimPair)).default([]),
  TOOLCRIB_JWT_AGENT: z.string().optional(),
  // For a token or a sign-in whose claims name no tenant.
  TOOLCRIB_DEFAULT_TENANT: labelSchema.optional(),

  TOOLCRIB_OIDC_ISSUER: url.optional(),
  TOOLCRIB_OIDC_CLIENT_ID: z.string().optional(),
  TOOLCRIB_OIDC_CLIENT_SECRET: z.string().optional(),
  TOOLCRIB_OIDC_GROUPS_CLAIM: z.string().trim().default("groups"),
  // Asked for besides openid, profile and email.
  TOOLCRIB_OIDC_SCOPES: list.default([]),
  // Users sign in at that provider too, and Toolcrib issues the tokens of `/api/mcp`.
  TOOLCRIB_MCP_SIGN_IN: z.stringbool({ error: "must be true or false" }).default(false),
  // How long a client stays allowed, and how long each of its access tokens lasts.
  TOOLCRIB_MCP_SIGN_IN_DAYS: positive.max(365).default(14),
  TOOLCRIB_MCP_TOKEN_SECONDS: positive.int().max(3600).default(900),
  // Whose clients' metadata documents are fetched although their addresses are not public.
  TOOLCRIB_PRIVATE_CLIENT_HOSTS: list.default([]),
  // An MCP client's word that its user said yes or no decides their approval.
  TOOLCRIB_MCP_CONFIRM_IN_CLIENT: z.stringbool({ error: "must be true or false" }).default(true),

  // A hub name, a folder, a model at TOOLCRIB_EMBEDDING_URL, or `off`.
  TOOLCRIB_EMBEDDING_MODEL: z.string().optional(),
  TOOLCRIB_EMBEDDING_URL: url.optional(),
  TOOLCRIB_EMBEDDING_KEY: z.string().optional(),

  // The chat model that the release gate's selection and arguments stages question.
  TOOLCRIB_EVAL_MODEL: z.string().optional(),
  TOOLCRIB_EVAL_MODEL_URL: url.optional(),
  TOOLCRIB_EVAL_MODEL_KEY: z.string().optional(),
  TOOLCRIB_EVAL_MODEL_CONCURRENCY: positive.int().default(4),

  // The chat model that drafts cards and datasets; by default the gate's.
  TOOLCRIB_DRAFT_MODEL: z.string().optional(),
  TOOLCRIB_DRAFT_MODEL_URL: url.optional(),
  TOOLCRIB_DRAFT_MODEL_KEY: z.string().optional(),
  TOOLCRIB_DRAFT_MODEL_CONCURRENCY: positive.int().optional(),
  // For a million tokens.
  TOOLCRIB_DRAFT_PRICE_INPUT: z.coerce.number().min(0).optional(),
  TOOLCRIB_DRAFT_PRICE_OUTPUT: z.coerce.number().min(0).optional(),
});

/** Settings keep the names of their variables, so one search finds a setting's docs and its uses. */
export type Config = z.output<typeof envSchema>;

export function hasSingleSignOn(config: Config): boolean {
  return Boolean(config.TOOLCRIB_OIDC_ISSUER && config.TOOLCRIB_OIDC_CLIENT_ID);
}

const settingsSchema = envSchema.refine(
  (config) => !config.TOOLCRIB_MCP_SIGN_IN || hasSingleSignOn(config),
  {
    path: ["TOOLCRIB_MCP_SIGN_IN"],
    error: "needs TOOLCRIB_OIDC_ISSUER and TOOLCRIB_OIDC_CLIENT_ID",
  },
);

export function readConfig(env: Record<string, string | undefined>): Config {
  const given = Object.entries(env).filter(([, value]) => value);
  const parsed = settingsSchema.safeParse(Object.fromEntries(given), { error: inPlainWords });
  if (!parsed.success) {
    const problems = parsed.error.issues.map(
      (issue) => `${issue.path[0]?.toString()}: ${issue.message}`,
    );
    throw new Error(`A setting is not valid. ${problems.join("; ")}`);
  }
  return { ...parsed.data, TOOLCRIB_DATA_DIR: path.resolve(parsed.data.TOOLCRIB_DATA_DIR) };
}

/** The origin at which people and agents reach this node. */
export function publicUrl(config: Config): string {
  return config.TOOLCRIB_PUBLIC_URL ? new URL(config.TOOLCRIB_PUBLIC_URL).origin : localUrl(config);
}

/** The origin at which this machine reaches this node. */
export function localUrl(config: Config): string {
  const host = ["0.0.0.0", "::"].includes(config.HOST) ? "127.0.0.1" : config.HOST;
  return `http://${host.includes(":") ? `[${host}]` : host}:${config.PORT}`;
}

/** The MCP endpoint, which is also the resource that its tokens are for. */
export function mcpUrl(config: Config): string {
  return `${publicUrl(config)}/api/mcp`;
}

export const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]"];

/** That, and on loopback its other spellings: a client asks for the resource that it was given. */
export function mcpUrls(config: Config): string[] {
  const own = mcpUrl(config);
  const { hostname } = new URL(own);
  const names = LOOPBACK_NAMES.includes(hostname) ? LOOPBACK_NAMES : [];
  return [...new Set([own, ...names.map((name) => own.replace(hostname, name))])];
}

/** Where a signed-in user has their clients, connections and confirmations. */
export const USER_PAGE = "/me";
