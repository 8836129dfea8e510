"use client";

import { ChevronRight, Download, SearchX } from "lucide-react";
import { parseAsString, useQueryState } from "nuqs";
import { type ReactNode, useEffect, useRef } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { Button } from "@/components/ui/button";
import { Fact, Facts, Section } from "@/components/ui/card";
import { cn } from "@/components/ui/class-names";
import { Id } from "@/components/ui/code";
import { SearchInput } from "@/components/ui/input";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { Paragraphs, Prose } from "@/components/ui/prose";
import { EmptyState, QueryState } from "@/components/ui/states";
import { type ApiDocument, groupsOf, type Operation } from "./api-document";
import { OperationDetail, wordsOf } from "./operation-detail";
import { SchemaFields } from "./schema-fields";

function OperationRow(props: { document: ApiDocument; operation: Operation }): ReactNode {
  const { operationId, method, path, summary } = props.operation;
  const [openId, setOpenId] = useQueryState("operation");
  const open = openId === operationId;
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    // A link may name it, and closing the one above can push it out of view.
    if (open) row.current?.scrollIntoView({ block: "nearest" });
  }, [open]);
  return (
    <li ref={row} className="scroll-mt-14">
      <h3>
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpenId(open ? null : operationId)}
          className="flex w-full items-start gap-3 px-4 py-2 text-left -outline-offset-2 hover:bg-subtle"
        >
          <Id
            className={cn(
              "w-13 shrink-0 font-medium",
              method === "GET" ? "text-muted" : "text-accent",
            )}
          >
            {method}
          </Id>{" "}
          <span className="grid min-w-0 flex-1 gap-x-6 md:grid-cols-[2fr_3fr]">
            <Id>{path}</Id>{" "}
            <span className="text-muted">
              <Prose>{summary}</Prose>
            </span>
          </span>
          <ChevronRight
            className={cn("mt-0.75 size-3.5 shrink-0 text-muted", open && "rotate-90")}
          />
        </button>
      </h3>
      {open && <OperationDetail {...props} />}
    </li>
  );
}

function Basics({ document }: { document: ApiDocument }): ReactNode {
  const { securitySchemes, schemas } = document.components;
  return (
    <div className="grid gap-5 lg:grid-cols-2">
      <Section title="Keys" description="Sent as Authorization: Bearer …">
        <Facts>
          {Object.entries(securitySchemes).map(([name, { description }]) => (
            <Fact key={name} label={wordsOf(name)}>
              {description}
            </Fact>
          ))}
        </Facts>
      </Section>
      <Section title="Failures" description="Every route fails with this body">
        <SchemaFields document={document} schema={schemas.Error ?? {}} />
      </Section>
    </div>
  );
}

function anchorOf(tag: string): string {
  return `routes-${tag.toLowerCase().replaceAll(" ", "-")}`;
}

function Operations({ document, search }: { document: ApiDocument; search: string }): ReactNode {
  const groups = groupsOf(document, search);
  if (groups.length === 0) {
    return (
      <EmptyState icon={SearchX} title="No route matches">
        Try one word of its path or of what it does, such as "revoke".
      </EmptyState>
    );
  }
  return (
    <>
      {!search && <Basics document={document} />}
      <nav aria-label="Groups of routes" className="flex flex-wrap gap-1.5">
        {groups.map(([tag]) => (
          <Button key={tag} size="sm" asChild>
            <a href={`#${anchorOf(tag)}`}>{tag}</a>
          </Button>
        ))}
      </nav>
      {groups.map(([tag, operations]) => (
        <Section key={tag} title={tag} flush>
          <ul id={anchorOf(tag)} className="scroll-mt-28 divide-y">
            {operations.map((operation) => (
              <OperationRow key={operation.operationId} document={document} operation={operation} />
            ))}
          </ul>
        </Section>
      ))}
      {!search && (
        <Section title="Conventions, the webhook and the MCP endpoint">
          <div className="gap-x-8 lg:columns-2">
            <Paragraphs>{document.info.description}</Paragraphs>
          </div>
        </Section>
      )}
    </>
  );
}

export function Reference(): ReactNode {
  const [search, setSearch] = useQueryState("q", parseAsString.withDefault(""));
  const document = useApiQuery("GET /api/openapi.json", {}, { staleTime: Infinity });
  return (
    <Page>
      <PageHeader
        title="API reference"
        description="Made from the same contracts that check each request."
        actions={
          <>
            <SearchInput
              label="Find a route"
              value={search}
              onChange={(event) => setSearch(event.target.value)}
              className="w-64"
            />
            <Button asChild>
              <a href="/api/openapi.json" download="toolcrib.openapi.json">
                <Download />
                OpenAPI 3.1
              </a>
            </Button>
          </>
        }
      />
      <QueryState query={document}>
        {(data) => <Operations document={data as unknown as ApiDocument} search={search} />}
      </QueryState>
    </Page>
  );
}
