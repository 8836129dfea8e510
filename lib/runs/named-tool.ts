import type { Mirror, ToolRecord, VersionRecord } from "@/lib/catalog/mirror";
import { hasSlot } from "@/lib/catalog/slot-set";
import { cutText } from "@/lib/platform/text";
import type { Detail } from "@/lib/traces/event";
import type { Membership } from "./snapshot";

/** A tool as a call names it: by id or name, and perhaps at one version. */
export interface Named {
  tool: string;
  version?: number;
}

/** The tool, if the catalog has it, and its version, if the snapshot has that. */
export function findNamed(
  { mirror, membership }: { mirror: Mirror; membership: Membership },
  named: Named,
): { tool?: ToolRecord; version?: VersionRecord } {
  const tool = mirror.tools.get(named.tool) ?? mirror.toolsByName.get(named.tool);
  const held = tool?.versions.find(({ slot }) => hasSlot(membership.eligible, slot));
  return { tool, version: (named.version ?? held?.number) === held?.number ? held : undefined };
}

/** What a trace keeps of a name that the snapshot does not have. */
export function unfound({
  tool,
  version,
}: Named): Pick<Detail<"select">, "requested" | "requestedVersion"> {
  return { requested: cutText(tool, 200), requestedVersion: version ?? null };
}
