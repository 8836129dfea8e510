import { z } from "zod";
import { accessRuleSchema } from "@/lib/access/rule";
import { sourceNameSchema } from "@/lib/platform/schemas";
import { mcpSourceSchema, openApiSourceSchema, sourcePatchSchema } from "@/lib/sources/config";
import { sourceViewSchema, syncReportSchema, syncSchema } from "@/lib/sources/sync-report";
import { contract, NARROWED, OWN_SOURCE } from "../contract";

const params = z.object({
  name: sourceNameSchema.describe(
    "Lower-case letters, digits, `_` and `-`, with no `__` and no `_` at its end. It begins the id of each of its tools",
  ),
});
const access = accessRuleSchema
  .nullish()
  .describe("Who may use the source's tools. Without a rule, nobody may");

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
  description:
    "Its tools come in with the next sync. To wait for them, call the sync route with `wait=true`. The topics at the top of this reference say how each type of source is read and called.",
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
  description:
    "A field that is left out stays as it is, and null removes one.\n\nStored secrets never follow a source to another origin: such a change is refused unless it also replaces or removes `headers` and `auth`. Without a `baseUrl`, that goes for an inline spec or `serverVariables` that lead to another origin, and for any change to a fetched spec's `specUrl` or `serverVariables`.",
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
  description:
    "Its secrets, connections and captures are erased. Its cards and drafts apply again if a source of this name returns.",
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
  description:
    "A listing is applied whole or not at all. Syncs also run on a schedule (for an inline spec, only until it has been applied), and shortly after a server announces a change, reconnects, or answers a call as if the tool or its parameters were unknown. That call is not retried.",
  access: ["admin"],
  reach: { sources: OWN_SOURCE },
  params,
  query: z.object({
    wait: z
      .stringbool()
      .default(false)
      .describe("Answer with the report, once the tools can be searched"),
    force: z
      .stringbool()
      .default(false)
      .describe(
        "Apply a listing that would be held: one that is empty, or drops over half of ten or more tools",
      ),
  }),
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
