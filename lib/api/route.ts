import type { Reaching } from "@/lib/identity/reach";
import type { ActorContext } from "@/lib/platform/change";
import type { Expected, Tagged } from "@/lib/platform/edits";
import { searchOnly } from "@/lib/platform/errors";
import { isJsonObject } from "@/lib/platform/json";
import { checkValue } from "@/lib/platform/reading/check-value";
import type { Repaired } from "@/lib/platform/repair-strings";
import type { RequestContext } from "@/lib/platform/request";
import { awaitTurnToRead, charged } from "@/lib/platform/turns";
import { payerOf } from "@/lib/runs/owners-run";
import { loggingCall, noteCall } from "@/lib/traces/calls/log-call";
import { actorOf, authenticate, type Caller, reachOf, requireAccess } from "./authenticate";
import type { Contract, Parsed, Reply } from "./contract";
import { jsonReply } from "./error-reply";
import { type RouteHandler, routeHandler, type Segments } from "./outgoing";
import { parse, parseRepaired } from "./parse";
import { BODY_LIMITS, LARGE_BODY_LIMITS, parseBody, readText } from "./read-body";
import { requireBounds, requireReach } from "./require-reach";
import { serveVisit } from "./visit";

export type ApiContext = RequestContext & ActorContext & Reaching & { caller: Caller };

export interface RouteInput<C extends Contract> {
  ctx: ApiContext;
  params: Parsed<C, "params">;
  query: Parsed<C, "query">;
  body: Parsed<C, "body">;
  expected: Expected;
}

/** A reply before it is JSON, when a timestamp may still be a date. */
type Sendable<T> = T extends string
  ? string extends T
    ? string | Date
    : T
  : T extends object
    ? string extends keyof T
      ? T
      : { [Key in keyof T]: Sendable<T[Key]> }
    : T;

type Answer<C extends Contract> = C extends {
  tagged: true;
  method: "GET" | "PUT" | "PATCH" | "POST";
}
  ? Tagged<Sendable<Reply<C>>>
  : C extends { download: string }
    ? ReadableStream<Uint8Array>
    : Sendable<Reply<C>>;

type Handler<C extends Contract> = (input: RouteInput<C>) => Answer<C> | Promise<Answer<C>>;

/** A proxy that compresses a reply marks its tag as weak, and it still names the same state. */
function expectedOf({ headers }: Request): Expected {
  const tagsIn = (name: string): string[] | undefined =>
    headers
      .get(name)
      ?.split(",")
      .map((tag) => tag.trim().replace(/^W\//, ""));
  return { oneOf: tagsIn("if-match"), noneOf: tagsIn("if-none-match") };
}

/** A repeated name gives a list, and an empty value counts as not given. */
function queryOf(request: Request): Record<string, unknown> {
  const search = new URL(request.url).searchParams;
  return Object.fromEntries(
    [...search.keys()].flatMap((name) => {
      const values = search.getAll(name).filter(Boolean);
      return values.length > 0 ? [[name, values.length > 1 ? values : values[0]]] : [];
    }),
  );
}

async function bodyOf(
  contract: Contract,
  ctx: RequestContext,
  request: Request,
): Promise<Repaired<unknown>> {
  const { body, largeBody, fromModel } = contract;
  if (!body) return { value: undefined, paths: [] };
  const limits = largeBody ? LARGE_BODY_LIMITS : BODY_LIMITS;
  const text = await readText(request, limits.bytes);
  return charged(ctx, () => {
    const sent = parseBody(text, limits);
    if (isJsonObject(sent) && typeof sent.tool === "string") noteCall(ctx, { named: sent.tool });
    return fromModel ? parseRepaired(body, sent) : { value: parse(body, sent), paths: [] };
  });
}

async function inputOf<C extends Contract>(
  contract: C,
  ctx: RequestContext,
  request: Request,
  segments: Segments,
): Promise<RouteInput<C>> {
  if (ctx.config.TOOLCRIB_ROLE === "discovery" && !contract.discovery) {
    throw searchOnly();
  }
  const params: { id?: unknown } = (await segments.params) ?? {};
  const open = contract.access.includes("public");
  const caller: Caller = open
    ? { kind: "anonymous" }
    : await authenticate(ctx, request, contract.access);
  if (!open) requireAccess(caller, contract.access, params.id);
  if (caller.kind === "run") noteCall(ctx, { maker: caller.run });
  const reach = reachOf(caller);
  requireBounds(contract, { caller, reach });

  const query = contract.query && queryOf(request);
  checkValue({ ...params, ...query });
  const address = {
    params: contract.params && parse(contract.params, params),
    query: contract.query && parse(contract.query, query),
  };
  await awaitTurnToRead(ctx, caller.kind === "run" ? payerOf(caller.run) : undefined, request);
  const { value: body, paths: repairedFields } = await bodyOf(contract, ctx, request);
  await requireReach({ ...ctx, caller, reach }, contract, { ...address, body });
  // What an operator asked for is seen through, whether or not anyone still waits for it.
  const signal = contract.fromModel ? request.signal : undefined;
  return {
    ctx: { ...ctx, caller, reach, actor: actorOf(caller), repairedFields, signal },
    ...address,
    body,
    expected: contract.tagged ? expectedOf(request) : {},
  } as RouteInput<C>;
}

/** Makes a Next route handler that authenticates, parses and answers as its contract says. */
export function route<C extends Contract>(contract: C, handler: Handler<C>): RouteHandler {
  return routeHandler((request, segments) =>
    serveVisit(request, contract.path, async ({ open, headers }) => {
      headers["cache-control"] = "no-store";
      const serve = async (ctx: RequestContext): Promise<Answer<C>> =>
        handler(await inputOf(contract, ctx, request, segments));
      const ctx = await open();
      const reply = await (contract.isCall ? loggingCall(ctx, {}, serve) : serve(ctx));
      if (contract.download) {
        headers["content-type"] = contract.mediaType ?? "application/octet-stream";
        headers["content-disposition"] = `attachment; filename="${contract.download}"`;
        return new Response(reply as ReadableStream);
      }
      if (contract.mediaType) {
        return {
          status: 200,
          headers: { "content-type": contract.mediaType },
          whole: reply as string,
        };
      }
      if (contract.tagged) {
        const { etag, ...record } = reply as { etag?: string };
        if (etag) headers.etag = etag;
        return jsonReply(record, 200);
      }
      const { status } = reply as { status?: unknown };
      const accepted = contract.acceptedStatus !== undefined && status === contract.acceptedStatus;
      return jsonReply(reply, accepted ? 202 : (contract.status ?? 200));
    }),
  );
}
