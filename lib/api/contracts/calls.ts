import { z } from "zod";
import {
  callsPageSchema,
  callsQuerySchema,
  toolCallsQuerySchema,
  toolCallsSchema,
} from "@/lib/traces/calls/call-entry";
import { type Contract, contract } from "../contract";

const names = { "query.source": "source", "query.tool": "tool" } as const;
const reach = {
  sources: { names: { ...names, "query.run": "loggedRun" }, narrows: true },
} as const satisfies Contract["reach"];

export const listCalls = contract({
  method: "GET",
  path: "/api/v1/calls",
  summary: "List or follow who called what, when, and what came of it, oldest first",
  description: [
    "Each call request, over HTTP or MCP, is one row, whether it was answered, refused or replayed, and however many questions its backend asked the user. No row holds an argument or a result. Searches and reads of a kept result are only in the trace. A request that cannot be tied to a user, such as one with an unknown token, is only in the node's log.",
    "Every node shows a call within about a quarter of a second of its end, and calls that end that close together at different nodes may change places. A node that is killed can lose its reads and refusals of that time, but no write that was sent. Such a write's row says `outcome_unknown` unless the answer had been recorded.",
    "With one filter or two, a page costs about the same however long the log is. With three, counting an owner's sources as one, or with `run` and another, it may read all of one user's or one run's rows.",
  ].join("\n\n"),
  access: ["viewer"],
  reach,
  query: callsQuerySchema,
  reply: callsPageSchema,
});

export const exportCalls = contract({
  method: "GET",
  path: "/api/v1/calls/export",
  summary: "Get every call that matches as CSV, oldest first",
  description: [
    "There is no limit on rows. If the server fails part-way, the download fails rather than ending early.",
    "The file is UTF-8 with a byte order mark, which Excel needs. Text that a spreadsheet would take for a formula, a date or another number gets an apostrophe in front, as in `'007`. So does text that begins with one: drop one leading apostrophe to get each value back exactly.",
  ].join("\n\n"),
  access: ["viewer"],
  reach,
  query: callsQuerySchema.omit({ cursor: true, limit: true, order: true }),
  reply: z.string(),
  mediaType: "text/csv; charset=utf-8",
  download: "calls.csv",
});

export const listToolCalls = contract({
  method: "GET",
  path: "/api/v1/calls/tools",
  summary: "Get each tool's calls, errors and latency over a range",
  description: "It counts every kind of run, and only calls of tools that the catalog had.",
  access: ["viewer"],
  reach: { sources: { names, narrows: true } },
  query: toolCallsQuerySchema,
  reply: toolCallsSchema,
});
