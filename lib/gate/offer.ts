import { type HydratedVersion, hydrate } from "@/lib/catalog/hydrate";
import { activeVersionOf, type VersionRecord } from "@/lib/catalog/mirror";
import { findVersion } from "@/lib/catalog/old-versions";
import { modelName } from "@/lib/catalog/tool-name";
import { type ProviderSchema, toProviderSchema } from "@/lib/client/provider-schema";
import type { RunContext } from "@/lib/runs/run-context";
import type { Candidate, EvalCase } from "./case";
import { candidatesOf } from "./unknown-names";

/** A candidate as a model sees it. */
export interface Offer extends HydratedVersion, ProviderSchema {
  name: string;
  description: string;
}

function fixedSet(one: EvalCase): Candidate[] {
  if (one.candidates) return candidatesOf(one);
  // Sorted, so that a tool's place in the list does not give the answer away.
  return [...one.acceptable, ...(one.avoid ?? [])].sort().map((id) => ({ id }));
}

function noticeOf({ status, replacement }: VersionRecord): string {
  if (status !== "deprecated") return "";
  return replacement ? `Deprecated: use ${modelName(replacement)}. ` : "Deprecated. ";
}

/** The case's candidates, whatever a search would find, so that discovery's faults show only there. */
export async function offersOf(run: RunContext, one: EvalCase): Promise<Offer[]> {
  const wording = new Map<VersionRecord, string | undefined>();
  for (const { id, version: number, description } of fixedSet(one)) {
    const tool = run.mirror.tools.get(id);
    const version = tool && (number ? await findVersion(run, tool, number) : activeVersionOf(tool));
    if (version) wording.set(version, description);
  }
  const { verified } = await hydrate(run, [...wording.keys()]);
  return verified.map(({ version, definition }) => ({
    version,
    definition,
    name:
      version.status === "active"
        ? version.tool.name
        : modelName(`${version.tool.id}_v${version.number}`),
    description: wording.get(version) ?? noticeOf(version) + definition.description,
    ...toProviderSchema(definition.inputSchema),
  }));
}
