import { type ListedTool, withoutOverlay } from "@/lib/catalog/definition";
import { parseDefinition } from "@/lib/catalog/hydrate";
import { guardedAgent } from "@/lib/platform/address-guard";
import { isFailure } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { inSlices } from "@/lib/platform/slices";
import type { OpenApiSource } from "./config";
import { allowedOnly } from "./mcp/allow-list";
import { addressOf } from "./mcp/backend";
import { openSender } from "./openapi/call/send";
import { bindingUrl } from "./openapi/convert/base-url";
import { conversionOptions } from "./openapi/convert/options";
import { readSourceSpec } from "./openapi/read-source-spec";
import type { HttpSource } from "./update-source";

export interface ForeseenListing {
  tools: ListedTool[];
  /** If not, the spec was not read, and every tool is taken to have moved. */
  exact: boolean;
}

/** The tools of the last listing, as they would be listed at `url`. */
async function movedTo(ctx: Platform, source: string, url: string): Promise<ListedTool[]> {
  const rows = await ctx.db.$queryRaw<
    { id: string; class: ListedTool["sideEffect"]; text: string }[]
  >`
    SELECT id, listed_side_effect AS class,
      (SELECT definition FROM tool_versions WHERE tool_id = id
       ORDER BY digest = listed_digest DESC, number DESC LIMIT 1) AS text
    FROM tools WHERE source_name = ${source} AND listed_digest IS NOT NULL ORDER BY id`;
  const tools: ListedTool[] = [];
  await inSlices(rows, ({ id, class: sideEffect, text }) => {
    const { binding, ...definition } = withoutOverlay(parseDefinition(text));
    const name = id.slice(source.length + 1);
    tools.push({ ...definition, name, sideEffect, binding: { ...binding, url } });
  });
  return tools;
}

/** Undefined if the spec is at an address that is not saved yet, or does not come from its own. */
async function convertedAs(
  stored: OpenApiSource,
  draft: OpenApiSource,
): Promise<ListedTool[] | undefined> {
  if (draft.specUrl !== undefined && draft.specUrl !== stored.specUrl) return undefined;
  const from = draft.specUrl === undefined ? draft : stored;
  const agent = guardedAgent();
  try {
    const send = openSender(agent, from);
    return (await readSourceSpec(from, send, true, conversionOptions(draft))).tools;
  } catch (error) {
    if (!isFailure(error, "backend_unavailable")) throw error;
    return undefined;
  } finally {
    await agent.destroy();
  }
}

/**
 * What a source would list with the settings of `draft`. Those may be half typed, so no address of
 * theirs is contacted and no credential of theirs is sent.
 */
export async function foreseeListing(
  ctx: Platform,
  name: string,
  stored: HttpSource,
  draft: HttpSource,
): Promise<ForeseenListing> {
  if (draft.type === "mcp") {
    const moved = { tools: await movedTo(ctx, name, addressOf(draft)), skipped: [] };
    return { tools: allowedOnly(moved, draft.tools).tools, exact: true };
  }
  const tools = await convertedAs(stored as OpenApiSource, draft);
  if (tools) return { tools, exact: true };
  const [before, after] = [stored as OpenApiSource, draft].map(
    ({ baseUrl }) => baseUrl && bindingUrl(new URL(baseUrl)),
  );
  // Another base URL moves every tool, whatever the spec says.
  const url = before && after !== before ? after : undefined;
  return { tools: await movedTo(ctx, name, url ?? ""), exact: url !== undefined };
}
