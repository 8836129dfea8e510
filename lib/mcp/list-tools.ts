import type { Tool } from "@modelcontextprotocol/server";
import { hydrateOrAlert } from "@/lib/catalog/digest-alerts";
import type { HydratedVersion } from "@/lib/catalog/hydrate";
import type { RequestContext } from "@/lib/platform/request";
import { allowedNow } from "@/lib/runs/allowed-now";
import { EXECUTE_TOOL, metaToolsFor } from "@/lib/runs/meta-tools";
import { hasOutdatedUpfrontTools } from "@/lib/runs/outdated-run";
import { hasBudget, limitsOf } from "@/lib/runs/run-limits";
import { enterCallersRun, type McpCaller } from "./mcp-caller";
import { toMcpTool } from "./to-mcp-tool";

const READ_ONLY = { annotations: { readOnlyHint: true, openWorldHint: false } };

/** The ids of those whose class an owner has set to `write`. */
async function classedAsWrites(
  ctx: RequestContext,
  listed: HydratedVersion[],
): Promise<Set<string>> {
  const ids = listed.flatMap(({ version }) =>
    version.sideEffect === "write" ? version.tool.id : [],
  );
  if (ids.length === 0) return new Set();
  const where = { id: { in: ids }, sideEffect: "write" as const };
  return new Set((await ctx.db.tool.findMany({ where, select: { id: true } })).map(({ id }) => id));
}

/** The meta-tools and the agent's direct tools. */
export async function listTools(request: RequestContext, caller: McpCaller): Promise<Tool[]> {
  // Were the run replaced only at a search, searching would change this list, which MCP forbids.
  const ctx = await enterCallersRun(request, caller, { isOutdated: hasOutdatedUpfrontTools });
  const verified = await hydrateOrAlert(ctx, allowedNow(ctx, ctx.membership.direct));
  const ownersWrites = await classedAsWrites(ctx, verified);
  // Clients refuse an answer that breaks an output schema, and those that show a model only the
  // structured content would drop the note on what was left out. So under a budget none is promised.
  const direct = verified.map(({ version: { tool }, definition }) => {
    const { outputSchema, ...listed } = toMcpTool(tool.name, definition, ownersWrites.has(tool.id));
    return outputSchema && !hasBudget(ctx.run) ? { ...listed, outputSchema } : listed;
  });
  const meta = metaToolsFor(limitsOf(ctx.run)).map((tool) =>
    tool.name === EXECUTE_TOOL.name ? tool : { ...tool, ...READ_ONLY },
  );
  return [...(meta as Tool[]), ...direct];
}
