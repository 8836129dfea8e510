import { z } from "zod";
import { type Agent, type AgentEntry, parseEntry } from "@/lib/access/agent";
import { placerOf, type Selector } from "@/lib/access/selection";
import { estimateTokens } from "@/lib/catalog/agent-tool";
import { activeVersionOf, currentMirror, type VersionRecord } from "@/lib/catalog/mirror";
import { matchesGlob } from "@/lib/platform/glob";
import type { RequestContext } from "@/lib/platform/request";
import { metaToolsFor } from "./meta-tools";

const sizeSchema = z.object({ count: z.int(), tokens: z.int() });
const matchesSchema = z.array(sizeSchema.extend({ toolIds: z.array(z.string()) }));

export const agentPreviewSchema = z.object({
  /** For each entry of each list, in order, with the first few ids. */
  matches: z.object({
    tools: matchesSchema,
    discoverable_tools: matchesSchema,
    fallback_tools: matchesSchema,
  }),
  direct: sizeSchema,
  discoverable: sizeSchema,
  /** The direct tools with the meta-tools. */
  upfrontTokens: z.int(),
});
export type AgentPreview = z.output<typeof agentPreviewSchema>;

const LISTED_MATCHES = 50;

function sizeOf(versions: VersionRecord[]): AgentPreview["direct"] {
  return { count: versions.length, tokens: versions.reduce((sum, { tokens }) => sum + tokens, 0) };
}

function allPassed(entries: AgentEntry[] = []): Selector[] {
  return entries.map((entry) => ({ ...parseEntry(entry), passed: true }));
}

/** The most that an agent could be given: every access rule and condition is taken to pass. */
export async function previewAgent(ctx: RequestContext, agent: Agent): Promise<AgentPreview> {
  const mirror = await currentMirror(ctx);
  const offered = new Map<string, VersionRecord>();
  for (const tool of mirror.tools.values()) {
    const version = activeVersionOf(tool);
    if (version && tool.enabled) offered.set(tool.id, version);
  }
  const versions = [...offered.values()];

  const matching = (pattern: string): VersionRecord[] => {
    if (pattern.includes("*")) return versions.filter(({ tool }) => matchesGlob(pattern, tool.id));
    const exact = offered.get(pattern);
    return exact ? [exact] : [];
  };
  const matchesOf = (selectors: Selector[], readsOnly = false): AgentPreview["matches"]["tools"] =>
    selectors.map(({ pattern }) => {
      const found = matching(pattern).filter(
        ({ sideEffect }) => !readsOnly || sideEffect === "read",
      );
      const toolIds = found.map(({ tool }) => tool.id).sort();
      return { ...sizeOf(found), toolIds: toolIds.slice(0, LISTED_MATCHES) };
    });

  const selection = {
    direct: allPassed(agent.tools),
    discoverable: allPassed(agent.discoverable_tools),
    fallback: allPassed(agent.fallback_tools),
  };
  const place = placerOf(selection);
  const placed = (where: string): VersionRecord[] =>
    versions.filter(({ tool, sideEffect }) => place(tool.id, sideEffect).place === where);
  const direct = sizeOf(placed("direct"));
  return {
    matches: {
      tools: matchesOf(selection.direct),
      discoverable_tools: matchesOf(selection.discoverable),
      fallback_tools: matchesOf(selection.fallback, true),
    },
    direct,
    discoverable: sizeOf(placed("discoverable")),
    upfrontTokens: direct.tokens + estimateTokens(metaToolsFor(agent.limits)),
  };
}
