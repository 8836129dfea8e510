import type { CallToolRequestParams, CallToolResult } from "@modelcontextprotocol/server";
import type { z } from "zod";
import { asFailure, envelopeOf } from "@/lib/api/error-reply";
import { parseRepaired } from "@/lib/api/parse";
import { hydrate } from "@/lib/catalog/hydrate";
import { searchRequestSchema } from "@/lib/discovery/search-request";
import { searchSnapshot } from "@/lib/discovery/search-snapshot";
import { callRequestSchema, readAskedBy, readResultSchema } from "@/lib/execution/call-request";
import { endIfPaused } from "@/lib/execution/questions/relay-call";
import { readResult } from "@/lib/execution/results/read-result";
import type { InputRequired } from "@/lib/platform/questions";
import { checkValue } from "@/lib/platform/reading/check-value";
import type { Repaired } from "@/lib/platform/repair-strings";
import type { RequestContext } from "@/lib/platform/request";
import { charged } from "@/lib/platform/turns";
import { EXECUTE_TOOL, isMetaTool, READ_RESULT, SEARCH_TOOLS } from "@/lib/runs/meta-tools";
import { isOutdated } from "@/lib/runs/outdated-run";
import type { RunContext } from "@/lib/runs/run-context";
import { hasBudget } from "@/lib/runs/run-limits";
import { type CallMaker, loggingCall, noteCall } from "@/lib/traces/calls/log-call";
import { callAsking } from "./asking/call-asking";
import { readAsHolder } from "./call-as-holder";
import { enterCallersRun, type McpCaller } from "./mcp-caller";
import { withRealNames } from "./portable-arguments";
import { jsonText, refusalResult, toMcpPage, toMcpResult } from "./to-mcp-result";

function read<Schema extends z.ZodType>(
  ctx: RequestContext,
  schema: Schema,
  sent: unknown,
): Repaired<z.output<Schema>> {
  return charged(ctx, () => {
    checkValue(sent);
    return parseRepaired(schema, sent);
  });
}

async function search(
  request: RequestContext,
  caller: McpCaller,
  args: unknown,
): Promise<CallToolResult> {
  const { value: asked, paths: repairedFields } = read(request, searchRequestSchema, args);
  const ctx = await enterCallersRun({ ...request, repairedFields }, caller, {
    attempt: asked,
    isOutdated,
  });
  return { content: [jsonText(await searchSnapshot(ctx, asked))] };
}

async function readOn(
  request: RequestContext,
  caller: McpCaller,
  sent: unknown,
  revision: string,
): Promise<CallToolResult> {
  const asked = read(request, readResultSchema, sent).value;
  const ctx = await enterCallersRun(request, caller, { attempt: asked });
  const page =
    "holder" in caller ? readAsHolder(ctx, caller.holder, asked) : readResult(ctx, asked);
  return toMcpPage(await page, revision);
}

/** A name that is no direct tool of the run may be one that the client listed in an earlier run. */
async function mayHaveOutputSchema(ctx: RunContext, name: string): Promise<boolean> {
  const direct = ctx.membership.direct.filter(({ tool }) => tool.name === name);
  const [hydrated] = (await hydrate(ctx, direct)).verified;
  return !hydrated || hydrated.definition.outputSchema !== undefined;
}

/** Answers a `tools/call`. Every failure is a result, so that the model reads what to do next. */
export async function callMcpTool(
  request: RequestContext,
  caller: McpCaller,
  { name, arguments: args = {}, _meta }: CallToolRequestParams,
  revision: string,
): Promise<CallToolResult | InputRequired> {
  const isMeta = isMetaTool(name);
  const isRead = (name === EXECUTE_TOOL.name ? args.tool : name) === READ_RESULT.name;
  let isTextOnly = !isMeta || isRead;
  try {
    if (name === SEARCH_TOOLS.name) return await search(request, caller, args);
    if (isRead) {
      const isOwn = name === READ_RESULT.name;
      const sent = isOwn ? args : readAskedBy(read(request, callRequestSchema, args).value);
      return await readOn(request, caller, sent, revision);
    }

    const tool = isMeta ? args.tool : name;
    const attempt = { tool: typeof tool === "string" ? tool : name };
    const maker: CallMaker =
      "run" in caller
        ? caller.run
        : { kind: "agent", agent: caller.holder.agent, subject: caller.holder };
    return await loggingCall(request, { maker, named: attempt.tool }, async (logged) => {
      const ctx = await enterCallersRun(logged, caller, { attempt });
      noteCall(ctx, { maker: ctx.run });
      isTextOnly = hasBudget(ctx.run) || (!isMeta && (await mayHaveOutputSchema(ctx, name)));
      // A direct tool's arguments are all its own, so its key can only come beside them.
      const idempotencyKey = _meta?.["toolcrib/idempotency-key"];
      const sent = isMeta
        ? { ...args, idempotencyKey: args.idempotencyKey ?? idempotencyKey }
        : { tool: name, arguments: args, idempotencyKey };
      const { value: asked, paths } = read(ctx, callRequestSchema, sent);
      ctx.repairedFields = paths;
      const outcome = await callAsking(ctx, caller, await withRealNames(ctx, asked, !isMeta));
      if (outcome.status === "input_required") return outcome;
      return toMcpResult(outcome, isTextOnly, revision);
    });
  } catch (error) {
    const failure = await endIfPaused(request, asFailure(error, request.log));
    return refusalResult(envelopeOf(failure), isTextOnly);
  }
}
