"use client";

import { parseAsInteger, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/hooks";
import type { Reply } from "@/components/api/routes";
import { ClassName, StatusBadge } from "@/components/tools/marks";
import { Fact, Facts, Section } from "@/components/ui/card";
import { Id, JsonView } from "@/components/ui/code";
import { Disclosure } from "@/components/ui/disclosure";
import { formatNumber } from "@/components/ui/format";
import { Select } from "@/components/ui/input";
import { QueryState } from "@/components/ui/states";
import { OverlayFacts } from "./overlay/overlay-facts";
import { LOOK_AGAIN_MS, shownVersionOf, type Tool } from "./tool";

type Version = Reply<"GET /api/v1/tools/{id}/versions/{version}">;

const NO_DESCRIPTION = <span className="text-muted">The source gives no description.</span>;

export function Definition({ tool }: { tool: Tool }): ReactNode {
  const [chosen, choose] = useQueryState("version", parseAsInteger);
  const params = { id: tool.id, version: chosen ?? shownVersionOf(tool) };
  const version = useApiQuery(
    "GET /api/v1/tools/{id}/versions/{version}",
    { params },
    { keepPrevious: true, refetchInterval: LOOK_AGAIN_MS },
  );
  const numbers = Array.from({ length: tool.latestVersion }, (_, at) => tool.latestVersion - at);
  const picker = numbers.length > 1 && (
    <Select
      aria-label="Version"
      value={params.version}
      onChange={(event) => choose(Number(event.target.value))}
    >
      {numbers.map((number) => (
        <option key={number} value={number}>
          Version {number}
        </option>
      ))}
    </Select>
  );
  return (
    <QueryState query={version}>
      {({ definition, ...loaded }) => (
        <div className="grid items-start gap-5 xl:grid-cols-2">
          <div className="flex min-w-0 flex-col gap-5">
            <Section
              title={definition.overlay ? "What the model sees" : "What the source states"}
              description="A version never changes. Agents get its description and input schema."
              actions={picker}
            >
              <Statement name={tool.name} version={{ ...loaded, definition }} />
            </Section>
            {definition.overlay && (
              <Section title="This version's overlay">
                <OverlayFacts overlay={definition.overlay} />
              </Section>
            )}
            {definition.listed && <Listed {...definition.listed} />}
          </div>
          <div className="flex min-w-0 flex-col gap-5">
            <Section title="Input schema">
              <JsonView label="Input schema" value={definition.inputSchema} />
            </Section>
            {definition.outputSchema && (
              <Section title="Output schema">
                <JsonView label="Output schema" value={definition.outputSchema} />
              </Section>
            )}
          </div>
        </div>
      )}
    </QueryState>
  );
}

function Listed(listed: NonNullable<Version["definition"]["listed"]>): ReactNode {
  return (
    <Section title="What the source states" description="Before the overlay.">
      <div className="flex flex-col gap-2">
        <p className="wrap-anywhere whitespace-pre-wrap">{listed.description || NO_DESCRIPTION}</p>
        <Disclosure summary="Its input schema">
          <JsonView label="The source's input schema" value={listed.inputSchema} />
        </Disclosure>
        {listed.outputSchema && (
          <Disclosure summary="Its output schema">
            <JsonView label="The source's output schema" value={listed.outputSchema} />
          </Disclosure>
        )}
      </div>
    </Section>
  );
}

function Statement({ name, version }: { name: string; version: Version }): ReactNode {
  const { description, binding, sideEffect } = version.definition;
  return (
    <>
      <p className="wrap-anywhere mb-4 whitespace-pre-wrap border-b pb-4">
        {description || NO_DESCRIPTION}
      </p>
      <Facts>
        <Fact label="Version status">
          <StatusBadge status={version.status} />
        </Fact>
        <Fact label="Name for models">
          <Id copy>{name}</Id>
        </Fact>
        <Fact label="Class">
          <ClassName sideEffect={sideEffect} />
        </Fact>
        <Fact label="Operation">
          <Id>{binding.operation}</Id>
        </Fact>
        <Fact label="Runs at">
          <Id>{binding.url}</Id>
        </Fact>
        <Fact label="Size">About {formatNumber(version.tokens)} tokens</Fact>
        <Fact label="Digest">
          <Id className="text-muted">{version.digest}</Id>
        </Fact>
      </Facts>
    </>
  );
}
