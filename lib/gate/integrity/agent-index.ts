import { isDeepStrictEqual } from "node:util";
import { type Card, type ModelCard, searchedCard } from "@/lib/catalog/card";
import { currentMirror } from "@/lib/catalog/mirror";
import { settleStaged } from "@/lib/catalog/staged-tools";
import { liveIndex } from "@/lib/discovery/live/live-index";
import { makeSearchable } from "@/lib/discovery/make-searchable";
import { lookUp } from "@/lib/platform/look-up";
import type { Platform } from "@/lib/platform/platform";
import { beginRequest } from "@/lib/platform/request";

interface Stored {
  id: string;
  number: number;
  digest: string;
  own: Card | null;
  drafted: ModelCard | null;
}

const ACTIVE_VERSIONS = `
  SELECT id, number, digest, card AS own, model_card AS drafted
  FROM tools, ${lookUp("tool_versions", "tool_id = id")}
  WHERE status = 'active' ORDER BY id`;

/** Compares the index that this node ranks with to the rows in Postgres, past every cache. */
export async function checkAgentIndex(ctx: Platform): Promise<string[]> {
  await makeSearchable(ctx);
  const mirror = await currentMirror(await beginRequest(ctx));
  await settleStaged(ctx);
  const { rows } = await ctx.pool.query<Stored>(ACTIVE_VERSIONS);
  const { entries, drafted, index } = liveIndex(ctx);
  const stored = new Set(rows.map(({ id, number }) => `${number} ${id}`));
  const indexed = new Set(Array.from(entries.values(), (entry) => entry.tool));

  const lacking = rows.flatMap(({ id, number, digest, own, drafted }) => {
    const version = mirror.tools.get(id)?.versions.find((one) => one.number === number);
    const entry = version && entries.get(version);
    if (!entry || index.tools[entry.tool.slot] !== entry.tool) return `${id} has no record.`;
    const card = searchedCard(own, drafted?.phrases);
    const current = version.digest === digest && isDeepStrictEqual(entry.card, card);
    return current && version.status === "active" ? [] : `The record of ${id} is stale.`;
  });
  const withdrawn = mirror.versions
    .filter(
      ({ status, number, tool }) => status === "active" && !stored.has(`${number} ${tool.id}`),
    )
    .map(({ number, tool }) => `Version ${number} of ${tool.id} is searched, but is not active.`);
  const orphaned = index.tools.flatMap((tool) =>
    tool && !indexed.has(tool) && !drafted.has(tool)
      ? `A record of ${tool.id} belongs to no version.`
      : [],
  );
  return [...lacking, ...withdrawn, ...orphaned];
}
