import type { ReactNode } from "react";
import { Callout } from "@/components/ui/callout";
import type { VersionRef } from "@/lib/traces/event";
import { Values } from "./conditions";

export function UnavailableTools({ tools }: { tools: VersionRef[] | undefined }): ReactNode {
  if (!tools?.length) return null;
  return (
    <Callout tone="warn" title="A backend was down">
      <p className="mb-1.5">
        These would have matched. The agent was told that they are unavailable.
      </p>
      <Values values={tools.map(({ id }) => id)} />
    </Callout>
  );
}
