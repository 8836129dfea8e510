import { Failure } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import type { Platform } from "@/lib/platform/platform";
import { namedProperties } from "@/lib/platform/schema-places";
import { isLaxer, type Misfit, misfitsOf, withOverlay } from "./apply-overlay";
import type { ToolDefinition } from "./definition";
import { parseDefinition } from "./hydrate";
import type { Overlay } from "./overlay";
import { modelName } from "./tool-name";
import { tokensOf } from "./version-row";

type Shown = { name: string; description: string; inputSchema: JsonObject; tokens: number };

export interface OverlayPreview {
  listed: Shown;
  overlaid: Shown;
  arguments: { pointer: string; required: boolean }[];
  problems: Misfit[];
  endsVersion: boolean;
}

/** What an overlay must fit: the active version first, then one in review, or else the newest. */
async function targetsOf(
  ctx: Platform,
  toolId: string,
): Promise<{ definition: ToolDefinition; isActive: boolean }[]> {
  const rows = await ctx.db.$queryRaw<{ text: string; isActive: boolean }[]>`
    SELECT definition AS text, status::text = 'active' AS "isActive" FROM tool_versions
    WHERE tool_id = ${toolId} AND (status::text IN ('active', 'pending') OR number = (
      SELECT max(number) FROM tool_versions WHERE tool_id = ${toolId}
      HAVING NOT bool_or(status::text IN ('active', 'pending'))))
    ORDER BY 2 DESC`;
  return rows.map(({ text, isActive }) => ({ definition: parseDefinition(text), isActive }));
}

function problemsOf(targets: { definition: ToolDefinition }[], overlay: Overlay | null): Misfit[] {
  const all = targets.flatMap(({ definition }) => misfitsOf(definition, overlay));
  return [...new Map(all.map((one) => [`${one.field} ${one.pointer}`, one])).values()];
}

/** Call it before the overlay is stored. */
export async function refuseMisfit(ctx: Platform, id: string, overlay: Overlay): Promise<void> {
  const problems = problemsOf(await targetsOf(ctx, id), overlay).map(({ field, message }) => ({
    field: `overlay.${field}`,
    message,
  }));
  if (!problems[0]) return;
  const listed = problems.map(({ field, message }) => `${field}: ${message}`).join(" ");
  throw new Failure("invalid_request", listed, { details: { field: problems[0].field, problems } });
}

export async function previewOverlay(
  ctx: Platform,
  id: string,
  overlay: Overlay,
): Promise<OverlayPreview> {
  const targets = await targetsOf(ctx, id);
  if (!targets[0]) throw new Failure("not_found", `No source has listed a tool ${id}.`);
  const { definition, isActive } = targets[0];
  function shownWith(laid: Overlay | null): Shown {
    const shown = withOverlay(definition, laid);
    const { description, inputSchema } = shown;
    return { name: modelName(id), description, inputSchema, tokens: tokensOf(id, shown) };
  }
  const listed = shownWith(null);
  return {
    listed,
    overlaid: shownWith(overlay),
    arguments: namedProperties(listed.inputSchema).map(({ name: _, ...argument }) => argument),
    problems: problemsOf(targets, overlay),
    endsVersion: isActive && isLaxer(definition.overlay, overlay),
  };
}
