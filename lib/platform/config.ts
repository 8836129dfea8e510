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

const optionalText = z.string().optional();
const optionalUrl = url.optional();
const yesOrNo = z.stringbool({ error: "must be true or false" });
const price = z.coerce.number().min(0).optional();

const node = {
  PORT: z.coerce.number().int().min(0).max(65_535).default(3000).describe("0 takes any free port"),
  HOST: z.string().default("127.0.0.1").describe("The address to listen on"),
  TOOLCRIB_PUBLIC_URL: optionalUrl.describe(
    "The origin at which people and agents reach Toolcrib. Set it behind a proxy",
  ),
  TOOLCRIB_ALLOWED_HOSTS: list
    .default([])
    .describe(
      "Further host names that reach the node. `/api/mcp` refuses any other `Host` or `Origin`",
    ),
  TOOLCRIB_TRUSTED_PROXIES: z.coerce
    .number()
    .int()
    .min(0)
    .default(0)
    .describe("How many proxies add to `X-Forwarded-For`, for limits by address"),
  DATABASE_URL: optionalText.describe(
    "A `postgresql://` URL. Unset, the node runs its own Postgres",
  ),
  MEILISEARCH_URL: optionalUrl.describe("For the console's search. Unset, the node runs its own"),
  MEILISEARCH_KEY: optionalText.describe("Its key"),
  TOOLCRIB_DATA_DIR: z
    .string()
    .default(".toolcrib")
    .describe("The data folder, which holds those two servers' data and generated secrets"),
  TOOLCRIB_CONFIG: optionalText.describe(
    "The server's own [config file](config-file.md). Unset, `toolcrib.yaml` if it exists",
  ),
  TOOLCRIB_ROLE: z
    .enum(["all", "discovery"])
    .default("all")
    .describe("`discovery` serves only search"),
  TOOLCRIB_LOG_LEVEL: z
    .enum(["debug", "info", "warn", "error", "silent"])
    .default("info")
    .describe("Or `debug`, `warn`, `error`, `silent`"),
};

const secrets = {
  TOOLCRIB_SECRET: optionalText.describe(
    "Encrypts the database's keys, and is the same on all nodes. Unset, one is made in the data folder",
  ),
  TOOLCRIB_PREVIOUS_SECRET: optionalText.describe("The old secret, for the start that changes it"),
  TOOLCRIB_DISCOVERY_KEY: optionalText.describe(
    "What a discovery node has in place of the secret. `toolcrib discovery-key` prints it",
  ),
  TOOLCRIB_ADMIN_KEY: optionalText.describe(
    "An admin key. A new value revokes the one given before. Unset, the first start makes one",
  ),
  TOOLCRIB_ADMIN_EMAIL: z
    .string()
    .default("admin@example.com")
    .describe("The first operator, made only while there is none"),
  TOOLCRIB_ADMIN_PASSWORD: optionalText.describe("Their password. Unset, one is made"),
};

const runs = {
  TOOLCRIB_RUN_TTL_SECONDS: positive.default(3600).describe("How long a run lasts"),
  TOOLCRIB_RUN_LIMITS: limitPairs
    .pipe(contextLimitsSchema)
    .optional()
    .describe(
      "[Limits](../guides/context.md) of runs with no agent. For signed-in users, they override `result_tokens=1000,schemas=1`",
    ),
  TOOLCRIB_RATE_LIMIT_TENANT: positive
    .optional()
    .describe("Calls a minute for each tenant, and as many searches and reads of results"),
  TOOLCRIB_RATE_LIMIT_USER: positive.optional().describe("The same for each user"),
  TOOLCRIB_RATE_LIMIT_TOOL: positive.optional().describe("Calls a minute to each tool"),
  TOOLCRIB_AUTHZEN_URL: optionalUrl.describe("An AuthZEN service that must also allow each call"),
  TOOLCRIB_AUTHZEN_TOKEN: optionalText.describe("Its bearer token"),
  TOOLCRIB_WEBHOOK_URL: optionalUrl.describe("Where notifications are posted"),
  TOOLCRIB_WEBHOOK_SECRET: optionalText.describe("The secret that signs them"),
};

const upkeep = {
  TOOLCRIB_SYNC_INTERVAL_SECONDS: positive.default(300).describe("How often a source is synced"),
  TOOLCRIB_SEALED_RETENTION_DAYS: positive
    .default(7)
    .describe("How long encrypted queries, context, arguments and results are kept"),
  TOOLCRIB_TRACE_RETENTION_DAYS: positive.default(30).describe("How long traces are kept"),
  TOOLCRIB_CALL_LOG_RETENTION_DAYS: positive
    .default(90)
    .describe("How long the log of calls is kept"),
};

const signIn = {
  TOOLCRIB_OIDC_ISSUER: optionalUrl.describe("The provider of the console's single sign-on"),
  TOOLCRIB_OIDC_CLIENT_ID: optionalText.describe("Toolcrib's client there"),
  TOOLCRIB_OIDC_CLIENT_SECRET: optionalText.describe("Its secret, unless it is a public client"),
  TOOLCRIB_OIDC_GROUPS_CLAIM: z
    .string()
    .trim()
    .default("groups")
    .describe("The claim with a person's groups, or a path such as `realm_access.roles`"),
  TOOLCRIB_OIDC_SCOPES: list.default([]).describe("Scopes besides `openid`, `profile` and `email`"),
  TOOLCRIB_MCP_SIGN_IN: yesOrNo
    .default(false)
    .describe(
      "Whether MCP clients [sign their users in](../guides/desktops.md) at that provider. Turning it off stops their tokens",
    ),
  TOOLCRIB_MCP_SIGN_IN_DAYS: positive
    .max(365)
    .default(14)
    .describe("How long a client stays signed in; 365 at most"),
  TOOLCRIB_MCP_TOKEN_SECONDS: positive
    .int()
    .max(3600)
    .default(900)
    .describe("How long its access tokens last; 3600 at most"),
  TOOLCRIB_PRIVATE_CLIENT_HOSTS: list
    .default([])
    .describe(
      "Private hosts, with their ports unless 443, from which clients' metadata documents may be fetched",
    ),
  TOOLCRIB_MCP_CONFIRM_IN_CLIENT: yesOrNo
    .default(true)
    .describe("Whether an MCP client's word that its user said yes or no decides their approval"),
  TOOLCRIB_JWT_ISSUER: optionalText.describe(
    "An outside issuer whose JWTs identify users, at `/api/mcp` or as `principalToken`",
  ),
  TOOLCRIB_JWT_AUDIENCE: optionalText.describe("Their audience. Unset, the URL of `/api/mcp`"),
  TOOLCRIB_JWT_JWKS_URL: optionalUrl.describe("The issuer's keys. Unset, its metadata names them"),
  TOOLCRIB_JWT_SCOPES: list
    .pipe(z.array(scope))
    .transform((scopes) => scopes.filter((one) => one !== "none"))
    .default(["openid"])
    .describe("What MCP clients should ask it for; `none` leaves that to each"),
  TOOLCRIB_JWT_CLAIMS: list
    .pipe(z.array(claimPair))
    .default([])
    .describe(
      "Which claim fills which field of a user's principal, as in `tenantId=org.id,roles=groups`. Unset, `userId=sub,tenantId=tenant,scopes=scope`, and other fields by their own names",
    ),
  TOOLCRIB_JWT_AGENT: optionalText.describe("The agent of MCP users who sign in or bring a JWT"),
  TOOLCRIB_DEFAULT_TENANT: labelSchema.optional().describe("Their tenant, if no claim names one"),
};

const models = {
  TOOLCRIB_EMBEDDING_MODEL: optionalText.describe(
    "A Hugging Face name, a folder, a model at the URL below, or `off`",
  ),
  TOOLCRIB_EMBEDDING_URL: optionalUrl.describe("An embeddings API, in place of a local model"),
  TOOLCRIB_EMBEDDING_KEY: optionalText.describe("Its key"),
  TOOLCRIB_EVAL_MODEL: optionalText.describe("The chat model that the release gate questions"),
  TOOLCRIB_EVAL_MODEL_URL: optionalUrl.describe(
    "Its OpenAI-compatible API, without `/chat/completions`",
  ),
  TOOLCRIB_EVAL_MODEL_KEY: optionalText.describe("Its key"),
  TOOLCRIB_EVAL_MODEL_CONCURRENCY: positive.int().default(4).describe("Questions at once"),
  TOOLCRIB_DRAFT_MODEL: optionalText.describe(
    "The chat model that drafts cards. Unset, this and the next three follow the gate's",
  ),
  TOOLCRIB_DRAFT_MODEL_URL: optionalUrl.describe("Its API"),
  TOOLCRIB_DRAFT_MODEL_KEY: optionalText.describe(
    "Its key. The gate's goes only to the gate's URL",
  ),
  TOOLCRIB_DRAFT_MODEL_CONCURRENCY: positive
    .int()
    .optional()
    .describe("Requests at once from each node"),
  TOOLCRIB_DRAFT_PRICE_INPUT: price.describe("The price of a million input tokens, for estimates"),
  TOOLCRIB_DRAFT_PRICE_OUTPUT: price.describe("The same for output"),
};

/** The sections of docs/reference/settings.md, which `npm run docs` writes from these fields. */
export const SETTING_GROUPS = {
  "The node": node,
  "Secrets and first credentials": secrets,
  "Runs and calls": runs,
  "Syncing and retention": upkeep,
  "Signing in": signIn,
  Models: models,
};

const envSchema = z.object({ ...node, ...secrets, ...runs, ...upkeep, ...signIn, ...models });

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
