import { JOSEError } from "jose/errors";
import { createRemoteJWKSet } from "jose/jwks/remote";
import { jwtVerify } from "jose/jwt/verify";
import { ToolcribError } from "./errors.js";

/** Who is asking, as Toolcrib signed it. */
export interface CallContext {
  userId: string;
  tenantId: string;
  scopes: string[];
  runId: string;
  snapshotId: string;
  toolId: string;
  version: number;
  callId: string;
  /** Set if the user was only named, by an operator or by a case of the release gate. */
  runKind?: "playground" | "eval";
  /** The source's owner whose playground run it is. */
  ownerId?: string;
}

export interface VerifyOptions {
  /** Toolcrib's address. Its public keys are fetched from there and cached. */
  url: string;
  /** Your source's name in Toolcrib. A context made out to another source is refused. */
  source: string;
  /**
   * The `iss` to insist on: the origin of Toolcrib's `TOOLCRIB_PUBLIC_URL`. Without it, any context
   * that the keys at `url` verify is taken, also one from a copy of that installation, such as a
   * staging system restored from its backup with its secret.
   */
  issuer?: string;
}

/**
 * A web `Request`, a Node or Express request, or the token itself, which a stdio MCP server finds
 * in `_meta["toolcrib/context"]`.
 */
export type ContextCarrier =
  | { headers: { get(name: string): string | null } }
  | { headers: Record<string, string | string[] | undefined> }
  | string
  | null
  | undefined;

interface Claims {
  sub: string;
  tenant: string;
  scopes: string[];
  run: string;
  snapshot: string;
  tool: string;
  version: number;
  call: string;
  run_kind?: CallContext["runKind"];
  act?: { sub: string };
}

const HEADER = "toolcrib-context";
const CLOCK_SKEW_SECONDS = 5;
/** These say that we could not get the keys, which is no fault of the caller's. */
const KEY_FETCH_ERRORS = ["ERR_JOSE_GENERIC", "ERR_JWKS_TIMEOUT", "ERR_JWKS_INVALID"];

const keySets = new Map<string, ReturnType<typeof createRemoteJWKSet>>();

/**
 * Verifies the `Toolcrib-Context` of a request. Throws a `ToolcribError`: `unauthenticated` for a
 * missing, forged, expired or misdirected one, and `unreachable` if the keys cannot be fetched.
 */
export async function verifyContext(
  request: ContextCarrier,
  { url, source, issuer }: VerifyOptions,
): Promise<CallContext> {
  // Without an audience, jose would accept a context meant for any source.
  if (!source) throw new TypeError("verifyContext needs `source`, your source's name in Toolcrib.");
  const keys = keySetAt(url);
  const token = tokenOf(request);
  if (!token) throw refusal("The request has no Toolcrib-Context header.");

  const { payload } = await jwtVerify<Claims>(token, keys, {
    audience: source,
    issuer: issuer?.replace(/\/+$/, ""),
    requiredClaims: ["exp", "sub", "tenant", "tool"],
    clockTolerance: CLOCK_SKEW_SECONDS,
  }).catch((cause: unknown) => {
    if (cause instanceof JOSEError && !KEY_FETCH_ERRORS.includes(cause.code)) {
      throw refusal(`The Toolcrib-Context is not valid: ${cause.message}.`, cause);
    }
    const message = `Toolcrib's public keys could not be fetched from ${url}.`;
    throw new ToolcribError({ code: "unreachable", message, retryable: true }, { cause });
  });

  return {
    userId: payload.sub,
    tenantId: payload.tenant,
    scopes: payload.scopes,
    runId: payload.run,
    snapshotId: payload.snapshot,
    toolId: payload.tool,
    version: payload.version,
    callId: payload.call,
    ...(payload.run_kind && { runKind: payload.run_kind }),
    ...(payload.act && { ownerId: payload.act.sub }),
  };
}

function tokenOf(request: ContextCarrier): string | undefined {
  if (!request || typeof request === "string") return request ?? undefined;
  const { headers } = request;
  const value =
    typeof headers.get === "function" ? headers.get(HEADER) : Reflect.get(headers, HEADER);
  return typeof value === "string" ? value : undefined;
}

function keySetAt(url: string): ReturnType<typeof createRemoteJWKSet> {
  const keys =
    keySets.get(url) ??
    createRemoteJWKSet(new URL(`${url.replace(/\/+$/, "")}/.well-known/jwks.json`));
  keySets.set(url, keys);
  return keys;
}

function refusal(message: string, cause?: unknown): ToolcribError {
  return new ToolcribError({ code: "unauthenticated", message, retryable: false }, { cause });
}
