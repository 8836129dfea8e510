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
  access: ["viewer"],
  reach,
  query: callsQuerySchema,
  reply: callsPageSchema,
});

export const exportCalls = contract({
  method: "GET",
  path: "/api/v1/calls/export",
  summary: "Get every call that matches as CSV, oldest first",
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
  access: ["viewer"],
  reach: { sources: { names, narrows: true } },
  query: toolCallsQuerySchema,
  reply: toolCallsSchema,
});
