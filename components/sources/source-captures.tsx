"use client";

import { type ReactNode, useState } from "react";
import { useApiMutation, useApiQuery } from "@/components/api/hooks";
import { useMay } from "@/components/shell/operator";
import { Button } from "@/components/ui/button";
import { Fact, Facts, Section } from "@/components/ui/card";
import { ChoiceField } from "@/components/ui/choice-field";
import { ConfirmDialog } from "@/components/ui/dialog";
import { formatBytes, formatCount } from "@/components/ui/format";
import { type Source, settingsOf } from "./draft";
import type { DraftProps } from "./spec-fields";
import { CAPTURES } from "./wording";

function useRetention(): string {
  const days = useApiQuery("GET /api/v1/sources", {}).data?.captureDays;
  return days === undefined ? "until they expire" : `for ${formatCount(days, "day")}`;
}

export function CaptureField({ draft: { capture }, update }: DraftProps): ReactNode {
  const retention = useRetention();
  const calls = capture === "all" ? "every call" : "each call that fails";
  return (
    <ChoiceField
      label="Capture for debugging"
      hint={
        capture === "off"
          ? "Traces hold the names of arguments and the backend’s status, and no values."
          : `The arguments and result of ${calls}, with any of your users’ data in them, are kept encrypted ${retention}. Admins and this source’s owners can read them, and the audit log records who did. Credentials are not kept.`
      }
      value={capture}
      choices={CAPTURES}
      onChange={(next) => update({ capture: next })}
    />
  );
}

/** What a source has captured. Nothing, for one that neither captures nor holds any. */
export function SourceCaptures({ source }: { source: Source }): ReactNode {
  const params = { name: source.name };
  const { capture } = settingsOf(source);
  const kept = useApiQuery("GET /api/v1/sources/{name}/captures", { params }).data;
  const retention = useRetention();
  const mayErase = useMay("DELETE /api/v1/sources/{name}/captures");
  const [isErasing, setErasing] = useState(false);
  const erase = useApiMutation("DELETE /api/v1/sources/{name}/captures", {
    success: ({ erased }) => `Erased ${formatCount(erased, "capture")}`,
    onSuccess: () => setErasing(false),
  });
  if (!capture && !kept?.count) return null;
  return (
    <Section
      title="Captures"
      description={`Kept ${retention}, for admins and its owners.`}
      actions={
        mayErase && (
          <Button size="sm" disabled={!kept?.count} onClick={() => setErasing(true)}>
            Erase
          </Button>
        )
      }
    >
      <Facts>
        <Fact label="Capturing">{CAPTURES[capture ?? "off"]}</Fact>
        <Fact label="Kept now">
          {kept ? `${formatCount(kept.count, "call")}, ${formatBytes(kept.bytes)}` : "…"}
        </Fact>
      </Facts>
      {isErasing && (
        <ConfirmDialog
          title={`Erase the captures of ${source.name}?`}
          description={`Nobody will be able to read or reopen the ${formatCount(kept?.count ?? 0, "call")} kept so far. Their traces stay.${capture ? " New calls are still captured." : ""}`}
          submitLabel="Erase captures"
          mutation={erase}
          onSubmit={() => erase.mutate({ params })}
          onClose={() => setErasing(false)}
        />
      )}
    </Section>
  );
}
