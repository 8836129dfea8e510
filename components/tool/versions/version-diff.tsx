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

export function VersionDiff({ id, from, to }: { id: string; from: number; to: number }): ReactNode {
  const before = useApiQuery(ROUTE, { params: { id, version: from } });
  const after = useApiQuery(ROUTE, { params: { id, version: to } });
  return (
    <QueryState query={before}>
      {(older) => (
        <QueryState query={after}>
          {(newer) =>
            older.digest === newer.digest ? (
              <p className="text-muted">The two are the same.</p>
            ) : (
              <Differences older={older.definition} newer={newer.definition} />
            )
          }
        </QueryState>
      )}
    </QueryState>
  );
}

function Differences({ older, newer }: { older: Definition; newer: Definition }): ReactNode {
  return PARTS.map(({ label, isCode, textOf }) => {
    const sides = { before: textOf(older), after: textOf(newer) };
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
