"use client";

import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/hooks";
import type { Reply } from "@/components/api/routes";
import { isSame } from "@/components/drafts/changes";
import { QueryState } from "@/components/ui/states";
import { withoutOverlay } from "@/lib/catalog/definition";
import { stringifyJson } from "@/lib/client/json";
import { LineDiff, WordDiff } from "../diff";

const ROUTE = "GET /api/v1/tools/{id}/versions/{version}";
type Version = Reply<typeof ROUTE>;
type Definition = Version["definition"];

function printed(value: unknown): string {
  return stringifyJson(value, 2) ?? "";
}

/** In one order, since a version keeps its pins in whichever they came. */
function linesOf(overlay: Definition["overlay"]): string {
  const { description, pinned = {}, hidden = [], select, strict } = overlay ?? {};
  const pins = Object.entries(pinned).map(([pointer, value]) => `pin ${pointer} = ${value}`);
  return [
    description && "rewrite the description",
    ...pins.sort(),
    ...hidden.map((pointer) => `hide ${pointer}`),
    select && `select ${select}`,
    strict && "strict",
  ]
    .filter(Boolean)
    .join("\n");
}

interface Part {
  label: string;
  isCode?: boolean;
  textOf: (definition: Definition) => string;
}

const DESCRIBED: Part[] = [
  { label: "Description", textOf: ({ description }) => description },
  { label: "Input schema", isCode: true, textOf: ({ inputSchema }) => printed(inputSchema) },
  { label: "Output schema", isCode: true, textOf: ({ outputSchema }) => printed(outputSchema) },
];

/** Everything that a digest covers, but for the source's own words under an overlay. */
const PARTS: Part[] = [
  { label: "Class", textOf: ({ sideEffect }) => sideEffect },
  { label: "Overlay", isCode: true, textOf: ({ overlay }) => linesOf(overlay) },
  ...DESCRIBED,
  { label: "Binding", isCode: true, textOf: ({ binding }) => printed(binding) },
];

/** A version that the overlay did not fit is kept without it, which is not that it was removed. */
function baseFor(newer: Version, { definition }: Version): Definition {
  return newer.reason === "overlay_misfit" ? withoutOverlay(definition) : definition;
}

interface VersionDiffProps {
  id: string;
  /** Without an earlier version, all of the definition is new. */
  from: number | null;
  to: number;
}

export function VersionDiff({ id, from, to }: VersionDiffProps): ReactNode {
  const before = useApiQuery(ROUTE, { params: { id, version: from ?? to } });
  const after = useApiQuery(ROUTE, { params: { id, version: to } });
  return (
    <QueryState query={before}>
      {(older) => (
        <QueryState query={after}>
          {(newer) =>
            from && older.digest === newer.digest ? (
              <p className="text-muted">The two are the same.</p>
            ) : (
              <Differences
                older={from ? baseFor(newer, older) : undefined}
                newer={newer.definition}
              />
            )
          }
        </QueryState>
      )}
    </QueryState>
  );
}

type Change = Omit<Part, "textOf"> & { before: string; after: string };

function changesIn(parts: Part[], older: Definition | undefined, newer: Definition): Change[] {
  return parts
    .map(({ textOf, ...part }) => ({
      ...part,
      before: older ? textOf(older) : "",
      after: textOf(newer),
    }))
    .filter(({ before, after }) => before !== after);
}

function Differences({ older, newer }: { older?: Definition; newer: Definition }): ReactNode {
  const shown = changesIn(PARTS, older, newer);
  // An overlay can mask what the source changed.
  const masked = changesIn(DESCRIBED, older && withoutOverlay(older), withoutOverlay(newer))
    .filter((change) => !shown.some((one) => isSame(one, change)))
    .map((change) => ({ ...change, label: `The source's own ${change.label.toLowerCase()}` }));
  return [...shown, ...masked].map(({ label, isCode, ...sides }) => (
    <div key={label}>
      <p className="mb-1 text-muted text-xs">{label}</p>
      {isCode ? <LineDiff label={label} {...sides} /> : <WordDiff {...sides} />}
    </div>
  ));
}
