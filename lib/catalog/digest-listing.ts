import { messageOf } from "@/lib/platform/errors";
import { compileSchema } from "@/lib/platform/json-schema";
import { inSlices } from "@/lib/platform/slices";
import type { ListedTool, ToolDefinition } from "./definition";
import { digestOf, formerDigestOf } from "./digest";
import { modelName } from "./tool-name";

export type Skipped = { name: string; reason: string };

export interface DigestedTool {
  id: string;
  digest: string;
  definition: ToolDefinition;
}

/** Whether the catalog, whose last listing of the tool had `listedDigest`, has it as it is now. */
export function isAsListed(
  { id, digest, definition }: DigestedTool,
  listedDigest?: string | null,
): boolean {
  if (!listedDigest) return false;
  return listedDigest === digest || listedDigest === formerDigestOf(id, definition);
}

const MAX_NAME_LENGTH = 512;

function digestTool(source: string, { name, ...definition }: ListedTool): DigestedTool {
  if (!name || name.length > MAX_NAME_LENGTH || /[\p{Cc}\p{Cs}]/u.test(name)) {
    throw new Error(`its name must be 1 to ${MAX_NAME_LENGTH} printable characters`);
  }
  const id = `${source}.${name}`;
  return { id, digest: digestOf(id, definition), definition };
}

function checkSchema({ inputSchema }: ToolDefinition): void {
  try {
    compileSchema(inputSchema);
  } catch (error) {
    throw new Error(`its input schema is broken (${messageOf(error)})`);
  }
}

/**
 * Gives each listed tool its id and digest, without holding up other requests. Compiling a schema is
 * the slow part, and `compiles` names the digests that need none.
 */
export async function digestListing(
  source: string,
  listed: ListedTool[],
  compiles: (digest: string) => boolean,
): Promise<{ tools: DigestedTool[]; skipped: Skipped[] }> {
  const byName = new Map<string, DigestedTool>();
  const skipped: Skipped[] = [];
  await inSlices(listed, (one) => {
    try {
      const tool = digestTool(source, one);
      if (!compiles(tool.digest)) checkSchema(tool.definition);
      const name = modelName(tool.id);
      if (byName.has(name)) throw new Error("an earlier tool in the listing has the same name");
      byName.set(name, tool);
    } catch (error) {
      skipped.push({ name: one.name, reason: `Not usable: ${messageOf(error)}.` });
    }
  });
  return { tools: [...byName.values()], skipped };
}
