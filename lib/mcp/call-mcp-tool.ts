import type { CallToolRequestParams, CallToolResult } from "@modelcontextprotocol/server";
import type { z } from "zod";
import { asFailure, envelopeOf } from "@/lib/api/error-reply";
import { parseRepaired } from "@/lib/api/parse";
import { hydrate } from "@/lib/catalog/hydrate";
import { searchRequestSchema } from "@/lib/discovery/search-request";
import { searchSnapshot } from "@/lib/discovery/search-snapshot";
import { callRequestSchema } from "@/lib/execution/call-request";
import { callTool } from "@/lib/execution/call-tool";
import { checkValue } from "@/lib/platform/reading/check-value";
import type { Repaired } from "@/lib/platform/repair-strings";
import type { RequestContext } from "@/lib/platform/request";
import { charged } from "@/lib/platform/turns";
import { EXECUTE_TOOL, SEARCH_TOOLS } from "@/lib/runs/meta-tools";
import { isOutdated } from "@/lib/runs/outdated-run";
import type { RunContext } from "@/lib/runs/run-context";
import { callAsHolder } from "./call-as-holder";
import { enterCallersRun, type McpCaller } from "./mcp-caller";
import { withRealNames } from "./portable-arguments";
import { jsonText, refusalResult, toMcpResult } from "./to-mcp-result";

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
): Promise<CallToolResult> {
  const isMeta = name === SEARCH_TOOLS.name || name === EXECUTE_TOOL.name;
  let hasOutputSchema = !isMeta;
  try {
    if (name === SEARCH_TOOLS.name) return await search(request, caller, args);

    const tool = isMeta ? args.tool : name;
    const attempt = { tool: typeof tool === "string" ? tool : name };
    const ctx = await enterCallersRun(request, caller, { attempt });
    hasOutputSchema &&= await mayHaveOutputSchema(ctx, name);
    const idempotencyKey = _meta?.["toolcrib/idempotency-key"];
    const sent = isMeta
      ? { ...args, idempotencyKey: args.idempotencyKey ?? idempotencyKey }
      : { tool: name, arguments: args, idempotencyKey };
    const { value: asked, paths } = read(ctx, callRequestSchema, sent);
    ctx.repairedFields = paths;
    const call = await withRealNames(ctx, asked, !isMeta);
    const outcome = await ("holder" in caller
      ? callAsHolder(ctx, caller.holder, call)
      : callTool(ctx, call));
    return toMcpResult(outcome, hasOutputSchema, revision);
  } catch (error) {
    return refusalResult(envelopeOf(asFailure(error, request.log)), hasOutputSchema);
  }
}
