// The JSON that agents exchange with Toolcrib. It is spelled out, not inferred from the route
// contracts, so that the published types need no other package.

export type Arguments = Record<string, unknown>;
export type JsonSchema = Record<string, unknown>;

export interface Principal {
  userId: string;
  tenantId: string;
  roles?: string[];
  scopes?: string[];
  plan?: string;
  region?: string;
  flags?: string[];
}

/** What keeps a run's replies small. Without them, replies are whole. */
export interface Limits {
  /** The budget of a result whose call gives no `maxTokens`. The run gains `read_result`. */
  result_tokens?: number;
  /** How many of a search's tools come with their schemas. The rest come in `more`. */
  schemas?: number;
}

export interface RunRequest {
  /** Give this or `principalToken`. */
  principal?: Principal;
  /** The user's JWT, from the issuer that Toolcrib is configured to trust. */
  principalToken?: string;
  environment?: string;
  workflow?: string;
  stage?: string;
  agent?: string;
  context?: Record<string, unknown>;
  input?: Record<string, unknown>;
  /** In place of the agent's limits of these names. */
  limits?: Limits;
}

/** What a model is told about a tool. The meta-tools have no more than this. */
export interface Definition {
  name: string;
  description: string;
  /** Its bounds are plain numbers, so any library can serialize it. Toolcrib checks exact ones. */
  inputSchema: JsonSchema;
}

/** One version of a tool in the catalog. */
export interface Tool extends Definition {
  id: string;
  version: number;
  digest: string;
  sideEffect: "read" | "write" | "destructive";
}

export interface StartedRun {
  id: string;
  /** Opens this run and nothing else. */
  token: string;
  snapshotId: string;
  eligibleCount: number;
  expiresAt: string;
  /** The meta-tools and the agent's direct tools. */
  tools: (Definition | Tool)[];
  /** The agent's, if it has one. */
  systemPrompt?: string;
  /** Those that hold in the run, if any. */
  limits?: Limits;
  /** When it started, a policy had users confirm one of its tools. */
  asksUser?: true;
}

export interface SearchRequest {
  query: string;
  limit?: number;
  /** So many tools come with their schemas, and the rest in `more`. */
  schemas?: number;
  maxTokens?: number;
  domain?: string;
  state?: string;
}

/** A match without its schema, which a search for its id gives. */
export interface BriefTool {
  id: string;
  summary: string;
  sideEffect: Tool["sideEffect"];
}

/** A tool that would have matched, but whose backend is down. */
export interface UnavailableTool {
  id: string;
  reason: string;
}

export type SearchReply =
  | {
      status: "ok" | "fallback";
      tools: Tool[];
      more?: BriefTool[];
      unavailable?: UnavailableTool[];
    }
  | {
      status: "no_relevant_tool";
      tools: Tool[];
      terms: string[];
      filters: Record<string, unknown>;
      snapshotId: string;
      /** Set if the request is in another language than the tools. */
      hint?: string;
      /** With `hint`: the tools' language, in ISO 639-1. */
      language?: string;
      unavailable?: UnavailableTool[];
    };

export interface CallRequest {
  tool: string;
  version?: number;
  arguments: Arguments;
  idempotencyKey?: string;
  /** JMESPath over the JSON result. Its value is the first text block. */
  select?: string;
  /** The result's budget. By default, the run's `result_tokens`. */
  maxTokens?: number;
}

export interface ReadRequest extends Pick<CallRequest, "select" | "maxTokens"> {
  /** A `nextOffset`, or so many items of a list or characters of a text. */
  offset?: number;
}

export interface ResultPage {
  result: Answered["result"];
  nextOffset?: number;
}

/** What an OpenAPI source's backend sent beside the body. */
export interface HttpDetails {
  status: number;
  /** Its paging, location, etag and retry headers, by their names in lower case. */
  headers: Record<string, string>;
}

/** The backend answered. With `tool_error` it refused or failed, and `result` says why. */
export interface Answered {
  status: "ok" | "tool_error";
  callId: string;
  /** An MCP tool result, whatever the source speaks. */
  result: { content: Record<string, unknown>[]; structuredContent?: unknown };
  http?: HttpDetails;
  /** The result was over its budget. Its last text block says what was left out. */
  shortened?: { resultId: string; totalTokens: number };
  /** A projection left something out, and the whole result is kept. */
  projected?: { resultId: string };
  /** Names arguments that the tool's schema does not, which the backend may have ignored. */
  warning?: string;
  /** This is the stored answer to an earlier call with the same idempotency key. */
  replayed?: boolean;
}

export type Approver = "operator" | "user";

export interface ApprovalRequired {
  status: "approval_required";
  callId: string;
  approvalId: string;
  /** Whom the call waits for. */
  approver: Approver;
  /** Where the user can confirm it, if users sign in to Toolcrib. */
  approvalUrl?: string;
}

export type CallReply = Answered | ApprovalRequired;

/** Why a user's calls to a source get `connection_required`. */
export type ConnectionGap = "missing" | "expired" | "moved" | "address_refused";

/** A user or, without `userId`, a tenant. */
export interface ConnectionOwner {
  tenantId: string;
  userId?: string;
}

export type BackendAuth =
  | { type: "basic"; username: string; password: string }
  | { type: "apiKey"; in: "header" | "query" | "cookie"; name: string; value: string }
  | {
      type: "oauth2";
      tokenUrl: string;
      clientId: string;
      clientSecret: string;
      scopes?: string[];
      audience?: string;
      resource?: string | false;
    };

/** Where people sign in, and as which client. */
export interface OAuthProvider {
  authorizationUrl: string;
  tokenUrl: string;
  revocationUrl?: string;
  issuer?: string;
  clientId: string;
  clientSecret?: string;
  scopes?: string[];
  resource?: string | false;
}

export interface PushedConnection {
  headers?: Record<string, string>;
  auth?: BackendAuth;
  /** For MCP, the server's URL. It must match one of the source's `baseUrls`. */
  baseUrl?: string;
  /** Only for a tenant, whose own server at `baseUrl` signs its users in. */
  oauth?: OAuthProvider;
}

export interface Connection extends ConnectionOwner {
  /** New whenever the credential is replaced. */
  id: string;
  status: "connected" | ConnectionGap | "address_only" | "unused";
  credential: "none" | "pushed" | "oauth";
  baseUrl?: string;
  /** Set while its own address is down. */
  outage?: string;
  createdAt: string;
  lastUsedAt: string | null;
}

export interface ConnectionQuery {
  tenant?: string;
  user?: string;
  /** Part of a tenant's or a user's id. */
  q?: string;
  limit?: number;
  cursor?: string;
}

export interface ConnectionPage {
  items: Connection[];
  total: number;
  nextCursor?: string;
  /** What to register at the provider. */
  redirectUri: string;
}

export interface ConnectLink {
  /** It opens once. */
  connectUrl: string;
  expiresAt: string;
}

export type Stage =
  "identify" | "snapshot" | "search" | "hydrate" | "select" | "authorize" | "execute";

export type ServerErrorCode =
  | "invalid_request"
  | "unauthenticated"
  | "forbidden"
  | "not_authorized"
  | "approval_denied"
  | "tool_not_found"
  | "not_found"
  | "method_not_allowed"
  | "tool_version_revoked"
  | "idempotency_conflict"
  | "call_in_progress"
  | "connection_required"
  | "conflict"
  | "stale"
  | "run_expired"
  | "payload_too_large"
  | "invalid_arguments"
  | "invalid_source"
  | "rate_limited"
  | "cancelled"
  | "internal"
  | "outcome_unknown"
  | "backend_unavailable"
  | "discovery_unavailable"
  | "service_unavailable";

export interface ErrorBody<Code = ServerErrorCode> {
  code: Code;
  message: string;
  stage?: Stage;
  retryable: boolean;
  details?: Record<string, unknown>;
}
