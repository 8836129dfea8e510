import { request } from "undici";
import type { ContextLimits } from "@/lib/platform/context-limits";
import type { RealNode } from "@/test/support/real-node";

export interface Exchange {
  url: string;
  method: "GET" | "POST" | "PUT" | "DELETE";
  headers?: Record<string, string>;
  body?: string;
}

export interface Run {
  id: string;
  token: string;
}

export const PRINCIPAL = { userId: "bench", tenantId: "bench" };

/** A leaner client than `fetch`, whose own cost would flatter every ratio. */
export async function send<Body>({ url, ...options }: Exchange): Promise<Body> {
  const { statusCode, body } = await request(url, options);
  const text = await body.text();
  if (statusCode >= 300) throw new Error(`${url} answered ${statusCode}: ${text}`);
  return JSON.parse(text);
}

export function exchange(node: RealNode, path: string, body?: object, token?: string): Exchange {
  return {
    url: `${node.url}/api/v1/${path}`,
    method: body ? "POST" : "GET",
    headers: {
      authorization: `Bearer ${token ?? node.adminKey}`,
      "content-type": "application/json",
    },
    body: body && JSON.stringify(body),
  };
}

export function startRun(
  node: RealNode,
  principal: object = PRINCIPAL,
  limits?: ContextLimits,
): Promise<Run> {
  return send(exchange(node, "runs", { principal, limits }));
}

export function callOf(node: RealNode, run: Run, tool: string, more: object = {}): Exchange {
  return exchange(node, `runs/${run.id}/calls`, { tool, arguments: {}, ...more }, run.token);
}

export function search(node: RealNode, run: Run, query: string): Promise<{ tools: object[] }> {
  return send(exchange(node, `runs/${run.id}/search`, { query }, run.token));
}

/** How many of a run's searches were ranked without the embedding model. */
export async function searchesByWords(node: RealNode, { id }: Run): Promise<number> {
  const { events } = await node.admin.ok("GET", `runs/${id}/trace`);
  const rankers: unknown[] = events.map(
    ({ detail }: { detail: { ranker?: string } }) => detail.ranker,
  );
  return rankers.filter((ranker) => ranker === "lexical").length;
}
