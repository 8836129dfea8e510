import type { Tool } from "@modelcontextprotocol/server";
import { hydrateOrAlert } from "@/lib/catalog/digest-alerts";
import type { HydratedVersion } from "@/lib/catalog/hydrate";
import type { RequestContext } from "@/lib/platform/request";
import { directNow } from "@/lib/runs/allowed-now";
import { EXECUTE_TOOL, SEARCH_TOOLS } from "@/lib/runs/meta-tools";
import { hasOutdatedDirectTools } from "@/lib/runs/outdated-run";
import { enterCallersRun, type McpCaller } from "./mcp-caller";
import { toMcpTool } from "./to-mcp-tool";

const META_TOOLS = [
  { ...SEARCH_TOOLS, annotations: { readOnlyHint: true, openWorldHint: false } },
  EXECUTE_TOOL,
] as Tool[];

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

/** The two meta-tools and the agent's direct tools. */
export async function listTools(request: RequestContext, caller: McpCaller): Promise<Tool[]> {
  // Were the run replaced only at a search, searching would change this list, which MCP forbids.
  const ctx = await enterCallersRun(request, caller, { isOutdated: hasOutdatedDirectTools });
  const verified = await hydrateOrAlert(ctx, directNow(ctx));
  const ownersWrites = await classedAsWrites(ctx, verified);
  const direct = verified.map(({ version, definition }) =>
    toMcpTool(version.tool.name, definition, ownersWrites.has(version.tool.id)),
  );
  return [...META_TOOLS, ...direct];
}
