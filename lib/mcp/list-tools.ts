import type { Tool } from "@modelcontextprotocol/server";
import { hydrateOrAlert } from "@/lib/catalog/digest-alerts";
import type { RequestContext } from "@/lib/platform/request";
import { allowedNow } from "@/lib/runs/allowed-now";
import { EXECUTE_TOOL, metaToolsFor } from "@/lib/runs/meta-tools";
import { hasOutdatedListing } from "@/lib/runs/outdated-run";
import { hasBudget, limitsOf } from "@/lib/runs/run-limits";
import { chosenWrites, worstClassOf } from "@/lib/runs/worst-class";
import { enterCallersRun, type McpCaller } from "./mcp-caller";
import { annotationsOf, toMcpTool } from "./to-mcp-tool";

const OWN_READ = { ...annotationsOf("read"), openWorldHint: false };

/** The meta-tools and the agent's direct tools. */
export async function listTools(request: RequestContext, caller: McpCaller): Promise<Tool[]> {
  // Were the run replaced only at a search, searching would change this list, which MCP forbids.
  const ctx = await enterCallersRun(request, caller, { isOutdated: hasOutdatedListing });
  const verified = await hydrateOrAlert(ctx, allowedNow(ctx, ctx.membership.direct));
  const writes = verified.filter(({ version }) => version.sideEffect === "write");
  const chosen = await chosenWrites(
    ctx,
    writes.map(({ version }) => version.tool.id),
  );
  // Clients refuse an answer that breaks an output schema, and those that show a model only the
  // structured content would drop the note on what was left out. So under a budget none is promised.
  const direct = verified.map(({ version: { tool }, definition }) => {
    const { outputSchema, ...listed } = toMcpTool(tool.name, definition, chosen.has(tool.id));
    return outputSchema && !hasBudget(ctx.run) ? { ...listed, outputSchema } : listed;
  });
  const worst = annotationsOf(await worstClassOf(ctx, ctx.membership));
  const meta = metaToolsFor(limitsOf(ctx.run)).map((tool) => ({
    ...tool,
    annotations: tool.name === EXECUTE_TOOL.name ? worst : OWN_READ,
  }));
  return [...(meta as Tool[]), ...direct];
}
