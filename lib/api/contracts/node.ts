import { z } from "zod";
import { indexStateSchema } from "@/lib/discovery/operator-search/tool-search";
import { jsonObjectSchema } from "@/lib/platform/schemas";
import { contract } from "../contract";

export const getHealth = contract({
  method: "GET",
  path: "/api/health",
  summary: "Check that this node can serve runs",
  description:
    "It answers 503 while the node starts, stops or cannot reach Postgres. Use it for readiness, since a restart does not cure a lost database. A source that is down raises an alert and leaves the node's health alone.",
  access: ["public"],
  reach: {},
  reply: z.object({
    status: z
      .enum(["ok", "degraded"])
      .describe("`degraded` if the embedding model has failed or Meilisearch is unreachable"),
    ranker: z
      .enum(["hybrid", "lexical"])
      .describe("`lexical` matches words only: the embedding model is off, loading or has failed"),
    toolIndex: indexStateSchema,
  }),
  discovery: true,
});

export const getMetrics = contract({
  method: "GET",
  path: "/api/metrics",
  summary: "Get this node's metrics, for Prometheus",
  description:
    "Scrape each node, not the load balancer. Each metric's help text says what it counts. `toolcrib_sources_down`, `toolcrib_alerts_open`, `toolcrib_approvals_pending` and `toolcrib_jobs_due` are of the whole database, so take their `max` over nodes. No label holds a tenant, user, source or tool, so the number of series does not grow with use.",
  access: ["viewer", "service"],
  reach: {},
  reply: z.string(),
  mediaType: "text/plain; version=0.0.4; charset=utf-8",
  discovery: true,
});

export const getPublicKeys = contract({
  method: "GET",
  path: "/.well-known/jwks.json",
  summary: "Get the public keys that verify Toolcrib-Context",
  description:
    "Each call to a backend carries `Toolcrib-Context`, an ES256 JWT that lasts 60 seconds. Check its signature against these keys, its `exp`, its `aud` (the source's name) and its `iss` (the origin of `TOOLCRIB_PUBLIC_URL`, or else the node's own address). Then take the user from `sub` and the tenant from `tenant`.",
  access: ["public"],
  reach: {},
  reply: z.object({ keys: z.array(z.object({ kid: z.string().optional() })) }),
});

export const getOpenApi = contract({
  method: "GET",
  path: "/api/openapi.json",
  summary: "Get the OpenAPI document of this API",
  access: ["public"],
  reach: {},
  reply: jsonObjectSchema,
});
