import { guardedAgent } from "@/lib/platform/address-guard";
import {
  type Backend,
  type BackendHooks,
  type Dispatch,
  type DispatchOutcome,
  MAX_ANSWER_BYTES,
  RECONFIGURED,
} from "@/lib/sources/backend";
import type { OpenApiSource } from "@/lib/sources/config";
import { contextHeaders } from "@/lib/sources/http/context-headers";
import { openCredentials } from "@/lib/sources/http/credentials";
import { knock } from "@/lib/sources/http/knock";
import { secretsInQuery } from "@/lib/sources/http/secret-values";
import { countInFlight } from "@/lib/sources/in-flight";
import { openBaseUrlCheck } from "./base-url-check";
import { buildRequest } from "./call/build-request";
import { readAnswer } from "./call/read-answer";
import { openSender } from "./call/send";
import { readSourceSpec } from "./read-source-spec";
import type { SpecReading } from "./spec-job";

/** What an API answers to a route or parameter it no longer has. */
const STALE_STATUSES = new Set([400, 404, 405, 410, 415, 422]);
/** Those are everyday answers too, so they ask for a sync only this often. */
const STALE_INTERVAL_MS = 60_000;

/**
 * An API may require an `Idempotency-Key`, and a binding does not say so. The key of a call that
 * has none is its id, written as the UUID that many APIs insist on.
 */
function ownKey(method: string, callId: string): string | undefined {
  if (method === "GET" || method === "HEAD") return undefined;
  return callId.replace(/^call_(.{8})(.{4})(.{4})(.{4})(.{12})$/, "$1-$2-$3-$4-$5");
}

export function openOpenApiBackend(config: OpenApiSource, hooks: BackendHooks): Backend {
  const agent = guardedAgent();
  const credentials = openCredentials(config);
  const send = openSender(agent, config, credentials);
  const baseQuery = config.baseUrl ? new URL(config.baseUrl).search.slice(1) : "";
  const baseUrls = openBaseUrlCheck(config, async () => (await read(false)).baseUrls);
  const inFlight = countInFlight();
  let staleAt = -Infinity;

  function read(convert: boolean): Promise<SpecReading> {
    return readSourceSpec(config, send, convert);
  }

  function suggestsChangedSpec(status: number): boolean {
    if (config.spec !== undefined || !STALE_STATUSES.has(status)) return false;
    if (performance.now() - staleAt < STALE_INTERVAL_MS) return false;
    staleAt = performance.now();
    return true;
  }

  async function call(dispatch: Dispatch): Promise<DispatchOutcome> {
    const { binding, sideEffect } = dispatch.definition;
    const { connection } = dispatch;
    if (Boolean(config.connections) !== Boolean(connection)) return RECONFIGURED;
    const url = connection?.baseUrl;
    const refusal = !url && (await baseUrls.refusal(binding.url));
    if (refusal) return { kind: "not_sent", reason: refusal };

    // The base URL's query can hold a credential of the source's.
    const query = connection ? "" : baseQuery;
    const request = buildRequest(url ? { ...binding, url } : binding, dispatch.arguments, query);
    const idempotencyKey = dispatch.idempotencyKey ?? ownKey(request.method, dispatch.callId);
    Object.assign(request.headers, contextHeaders(dispatch, idempotencyKey));
    const reply = await send(request, {
      maxBytes: MAX_ANSWER_BYTES,
      withCredentials: true,
      connection,
      signal: dispatch.signal,
    });
    const outcome = readAnswer(reply, request, sideEffect, dispatch.textOnly);
    const stale = !url && reply.kind === "reply" && suggestsChangedSpec(reply.status);
    if ("status" in reply) outcome.httpStatus = reply.status;
    return stale && outcome.kind === "answered" ? { ...outcome, stale } : outcome;
  }

  function tracked<T>(work: Promise<T>): Promise<T> {
    inFlight.enter();
    work.then(inFlight.leave, inFlight.leave);
    return work;
  }

  return {
    async list() {
      const { baseUrls: urls, needs: _, ...listing } = await tracked(read(true));
      baseUrls.learn(urls);
      const counts = { tools: listing.tools.length, skipped: listing.skipped.length };
      hooks.log.debug(counts, "converted an OpenAPI spec");
      return listing;
    },
    call: (dispatch) => tracked(call(dispatch)),
    async probe(url, baseUrl) {
      const target = baseUrl ?? config.baseUrl ?? url ?? config.specUrl;
      if (target === undefined) return true;
      return knock(agent, { method: "HEAD", url: new URL(target), headers: {} }, config.timeoutMs);
    },
    secrets: () => [...credentials.secrets(), ...secretsInQuery(config.baseUrl)],
    async close() {
      await inFlight.idle();
      await agent.destroy();
    },
  };
}
