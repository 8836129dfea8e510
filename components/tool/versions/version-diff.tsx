"use client";

import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/hooks";
import type { Reply } from "@/components/api/routes";
import { QueryState } from "@/components/ui/states";
import { stringifyJson } from "@/lib/client/json";
import { LineDiff, WordDiff } from "../diff";

const ROUTE = "GET /api/v1/tools/{id}/versions/{version}";
type Definition = Reply<typeof ROUTE>["definition"];

function printed(value: unknown): string {
  return stringifyJson(value, 2) ?? "";
}

/** Everything that a digest covers. */
const PARTS: { label: string; isCode?: boolean; textOf: (definition: Definition) => string }[] = [
  { label: "Class", textOf: ({ sideEffect }) => sideEffect },
  { label: "Description", textOf: ({ description }) => description },
  { label: "Input schema", isCode: true, textOf: ({ inputSchema }) => printed(inputSchema) },
  { label: "Output schema", isCode: true, textOf: ({ outputSchema }) => printed(outputSchema) },
  { label: "Binding", isCode: true, textOf: ({ binding }) => printed(binding) },
];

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
              <Differences older={from ? older.definition : undefined} newer={newer.definition} />
            )
          }
        </QueryState>
      )}
    </QueryState>
  );
}

function Differences({ older, newer }: { older?: Definition; newer: Definition }): ReactNode {
  return PARTS.map(({ label, isCode, textOf }) => {
    const sides = { before: older ? textOf(older) : "", after: textOf(newer) };
    return (
      sides.before !== sides.after && (
        <div key={label}>
          <p className="mb-1 text-muted text-xs">{label}</p>
          {isCode ? <LineDiff label={label} {...sides} /> : <WordDiff {...sides} />}
        </div>
      )
    );
  });
}
