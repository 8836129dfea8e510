"use client";

import { ChevronRight, Download, SearchX } from "lucide-react";
import { parseAsString, useQueryState } from "nuqs";
import { type ReactNode, useEffect, useRef } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { Button } from "@/components/ui/button";
import { Fact, Facts, Section } from "@/components/ui/card";
import { cn } from "@/components/ui/class-names";
import { Id } from "@/components/ui/code";
import { Disclosure } from "@/components/ui/disclosure";
import { SearchInput } from "@/components/ui/input";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { Paragraphs, Prose } from "@/components/ui/prose";
import { EmptyState, QueryState } from "@/components/ui/states";
import type { ApiDocument } from "./api-document";
import { OperationDetail, wordsOf } from "./operation-detail";
import { SchemaFields } from "./schema-fields";
import { groupsOf, type Match, type Topic, topicsOf, wordsIn } from "./search";

const MOST_FIELDS_NAMED = 4;

function OperationRow(props: Match & { document: ApiDocument }): ReactNode {
  const { operationId, method, path, summary } = props.operation;
  const named = props.fields.slice(0, MOST_FIELDS_NAMED).map((field) => `\`${field}\``);
  const more = props.fields.length > named.length ? " and more" : "";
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
              {named.length > 0 && (
                <span className="block text-xs leading-5">
                  <Prose>{`Takes ${named.join(", ")}${more}`}</Prose>
                </span>
              )}
            </span>
          </span>
          <ChevronRight
            className={cn("mt-0.75 size-3.5 shrink-0 text-muted", open && "rotate-90")}
          />
        </button>
      </h3>
      {open && <OperationDetail {...props} found={props.fields} />}
    </li>
  );
}

function Topics({ topics, open }: { topics: Topic[]; open?: boolean }): ReactNode {
  return topics.map(({ title, text }) => (
    <Disclosure key={title} summary={title} open={open} className="open:pb-2">
      <Paragraphs>{text}</Paragraphs>
    </Disclosure>
  ));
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
      <Section title="Topics" description="What no single route explains">
        <Disclosure summary="Failures" className="open:pb-2">
          <p>
            <Prose>Every route fails with a body whose `error` has these fields.</Prose>
          </p>
          <SchemaFields document={document} schema={schemas.Error?.properties?.error ?? {}} />
        </Disclosure>
        <Topics topics={topicsOf(document, [])} />
      </Section>
    </div>
  );
}

function anchorOf(tag: string): string {
  return `routes-${tag.toLowerCase().replaceAll(" ", "-")}`;
}

function Operations({ document, search }: { document: ApiDocument; search: string }): ReactNode {
  const words = wordsIn(search);
  const groups = groupsOf(document, words);
  const topics = topicsOf(document, words);
  if (groups.length + topics.length === 0) {
    return (
      <EmptyState icon={SearchX} title="No route matches">
        Try one word of its path, of what it does or of a field that it takes, such as "revoke" or
        "timeout".
      </EmptyState>
    );
  }
  return (
    <>
      {words.length === 0 && <Basics document={document} />}
      <nav aria-label="Groups of routes" className="flex flex-wrap gap-1.5 empty:hidden">
        {groups.map(([tag]) => (
          <Button key={tag} size="sm" asChild>
            <a href={`#${anchorOf(tag)}`}>{tag}</a>
          </Button>
        ))}
      </nav>
      {groups.map(([tag, matches]) => (
        <Section key={tag} title={tag} flush>
          <ul id={anchorOf(tag)} className="scroll-mt-28 divide-y">
            {matches.map((match) => (
              <OperationRow key={match.operation.operationId} document={document} {...match} />
            ))}
          </ul>
        </Section>
      ))}
      {words.length > 0 && topics.length > 0 && (
        <Section title="Topics">
          <Topics topics={topics} open={groups.length === 0} />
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
              label="Find a route or a field"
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
