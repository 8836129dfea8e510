import { z } from "zod";
import { accessRuleSchema } from "@/lib/access/rule";
import { sourceNameSchema } from "@/lib/platform/schemas";
import { mcpSourceSchema, openApiSourceSchema, sourcePatchSchema } from "@/lib/sources/config";
import { sourceViewSchema, syncReportSchema, syncSchema } from "@/lib/sources/sync-report";
import { contract, NARROWED, OWN_SOURCE } from "../contract";

const params = z.object({ name: sourceNameSchema });
const access = accessRuleSchema.nullish();

export const sourceBodySchema = z.discriminatedUnion(
  "type",
  [mcpSourceSchema.extend({ access }), openApiSourceSchema.extend({ access })],
  {
    error:
      'must be "mcp" or "openapi"; a source that starts a process goes in the server\'s config file',
  },
);

export const listSources = contract({
  method: "GET",
  path: "/api/v1/sources",
  summary: "List the sources, with their health and last sync",
  access: ["viewer"],
  reach: { sources: NARROWED },
  reply: z.object({
    items: z.array(sourceViewSchema),
    captureDays: z.number().describe("How long this server keeps what a source captures"),
  }),
});

export const getSource = contract({
  method: "GET",
  path: "/api/v1/sources/{name}",
  summary: "Get a source, without its secrets",
  access: ["viewer"],
  reach: { sources: OWN_SOURCE },
  params,
  reply: sourceViewSchema,
  tagged: true,
});

export const putSource = contract({
  method: "PUT",
  path: "/api/v1/sources/{name}",
  summary: "Create a source or replace its configuration, contacting nobody",
  access: ["admin"],
  reach: { sources: OWN_SOURCE },
  params,
  body: sourceBodySchema,
  reply: sourceViewSchema,
  failures: ["conflict", "invalid_source"],
  largeBody: true,
  tagged: true,
});

export const updateSource = contract({
  method: "PATCH",
  path: "/api/v1/sources/{name}",
  summary: "Change some of a source's fields, keeping the others and its stored secrets",
  access: ["admin"],
  reach: { sources: OWN_SOURCE },
  params,
  body: sourcePatchSchema.extend({ access }),
  reply: sourceViewSchema,
  largeBody: true,
  tagged: true,
});

export const getSourceDependents = contract({
  method: "GET",
  path: "/api/v1/sources/{name}/dependents",
  summary: "Count the live runs that hold a source's tools, and name the agents that list them",
  access: ["viewer"],
  reach: { sources: OWN_SOURCE },
  params,
  reply: z.object({ liveRuns: z.int(), agents: z.array(z.string()) }),
});

export const deleteSource = contract({
  method: "DELETE",
  path: "/api/v1/sources/{name}",
  summary: "Delete a source and revoke its tools; their cards and history are kept",
  access: ["admin"],
  reach: { sources: OWN_SOURCE },
  params,
  reply: z.object({ name: z.string(), removed: z.int() }),
  tagged: true,
});

export const syncSource = contract({
  method: "POST",
  path: "/api/v1/sources/{name}/sync",
  summary: "Sync a source's tools into the catalog",
  access: ["admin"],
  reach: { sources: OWN_SOURCE },
  params,
  query: z.object({ wait: z.stringbool().default(false), force: z.stringbool().default(false) }),
  reply: z.union([
    syncReportSchema.extend({ status: z.enum(["done", "held"]) }),
    z.object({ status: z.literal("queued") }),
  ]),
  acceptedStatus: "queued",
  failures: ["invalid_source", "backend_unavailable"],
});

export const listSyncs = contract({
  method: "GET",
  path: "/api/v1/sources/{name}/syncs",
  summary: "List a source's recent syncs, newest first",
  access: ["viewer"],
  reach: { sources: OWN_SOURCE },
  params,
  reply: z.object({ items: z.array(syncSchema) }),
});
