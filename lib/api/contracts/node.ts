import { z } from "zod";
import { indexStateSchema } from "@/lib/discovery/operator-search/tool-search";
import { jsonObjectSchema } from "@/lib/platform/schemas";
import { contract } from "../contract";

export const getHealth = contract({
  method: "GET",
  path: "/api/health",
  summary: "Check that this node can serve runs",
  access: ["public"],
  reach: {},
  reply: z.object({
    status: z.enum(["ok", "degraded"]),
    ranker: z.enum(["hybrid", "lexical"]),
    toolIndex: indexStateSchema,
  }),
  discovery: true,
});

export const getMetrics = contract({
  method: "GET",
  path: "/api/metrics",
  summary: "Get this node's metrics, for Prometheus",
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
