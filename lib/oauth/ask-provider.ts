// The bridge to oidc-provider, which expects Node's request and response.
import { IncomingMessage, ServerResponse } from "node:http";
import { Socket } from "node:net";
import type { errors, KoaContextWithOIDC } from "oidc-provider";
import { publicUrl } from "@/lib/platform/config";
import { type Failure, isFailure } from "@/lib/platform/errors";
import { type Platform, platformOf } from "@/lib/platform/platform";
import { oauthState } from "./state";

export interface Asking {
  /** The network address of whoever asks, for rate limits. */
  from: string;
  /** With its query. */
  path: string;
  /** Makes it a POST. */
  body?: string;
  headers?: Record<string, string | undefined>;
  /** What the user has answered, if they have. */
  consent?: { accountId: string; grantId: string } | "denied";
}

export interface ProviderAnswer {
  koa: KoaContextWithOIDC;
  /** The OAuth error that it answers with. */
  refusal?: errors.OIDCProviderError;
  /** What of ours led to that. */
  failure?: Failure;
}

function failureBehind(error: unknown): Failure | undefined {
  if (isFailure(error)) return error;
  return error instanceof Error ? failureBehind(error.cause) : undefined;
}

/** No cookie goes in or comes out. Throws what the library would answer with a 500. */
export async function askProvider(ctx: Platform, asking: Asking): Promise<ProviderAnswer> {
  const state = oauthState(ctx);
  // Loaded only now, since on Node 20 it prints a warning.
  state.provider ??= import("./provider").then(({ openProvider }) => openProvider(platformOf(ctx)));
  const provider = await state.provider;

  const { path, body, headers } = asking;
  const { host, protocol } = new URL(publicUrl(ctx.config));
  const request = new IncomingMessage(new Socket());
  request.method = body === undefined ? "GET" : "POST";
  request.url = path;
  request.headers = {
    ...headers,
    host,
    "x-forwarded-proto": protocol.slice(0, -1),
    accept: "application/json",
    "content-length": String(Buffer.byteLength(body ?? "")),
  };
  request.push(body);
  request.push(null);
  request.complete = true;

  const koa = provider.createContext(request, new ServerResponse(request)) as KoaContextWithOIDC;
  koa.state.asking = asking;
  const [endpoints] = provider.middleware;
  await endpoints?.(koa, async () => undefined);
  const refusal: ProviderAnswer["refusal"] = koa.state.error;
  if (refusal && !refusal.expose) throw refusal;
  return { koa, refusal, failure: failureBehind(refusal) };
}
