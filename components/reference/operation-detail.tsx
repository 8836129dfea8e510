import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { CodeBlock, Id } from "@/components/ui/code";
import { Paragraphs } from "@/components/ui/prose";
import {
  type ApiDocument,
  type Operation,
  parametersIn,
  type Schema,
  schemaIn,
  schemesOf,
} from "./api-document";
import { exampleOf } from "./read-schema";
import { SchemaFields } from "./schema-fields";

interface OperationProps {
  document: ApiDocument;
  operation: Operation;
}

/** "runToken" as "run token". */
export function wordsOf(scheme: string): string {
  return scheme.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

function curlOf({ document, operation }: OperationProps): string {
  const { method, path, requestBody } = operation;
  const query = parametersIn(operation, "query").required?.map((name) => `${name}=<${name}>`) ?? [];
  const filled =
    path.replace(/\{(\w+)\}/g, "<$1>") + (query.length > 0 ? `?${query.join("&")}` : "");
  const variable = schemesOf(operation).map((one) =>
    wordsOf(one).replace(" ", "_").toUpperCase(),
  )[0];
  const body = schemaIn(requestBody?.content);
  return [
    `curl ${method === "GET" ? "" : `-X ${method} `}'${location.origin}${filled}'`,
    variable && `-H "Authorization: Bearer $${variable}"`,
    body &&
      `--json '${JSON.stringify(exampleOf(document, body), null, 2).replaceAll("\n", "\n  ")}'`,
  ]
    .filter(Boolean)
    .join(" \\\n  ");
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <h4 className="mb-1.5 font-medium text-muted text-xs">{title}</h4>
      {children}
    </div>
  );
}

export function OperationDetail(props: OperationProps & { found: string[] }): ReactNode {
  const { document, operation, found } = props;
  const responses = Object.entries(operation.responses).filter(([status]) => status !== "default");
  const parameters = (place: string): Schema | undefined =>
    operation.parameters?.some((one) => one.in === place)
      ? parametersIn(operation, place)
      : undefined;
  const fields = (title: string, schema: Schema | undefined): ReactNode =>
    schema && (
      <Part title={title}>
        <SchemaFields document={document} schema={schema} found={found} />
      </Part>
    );
  return (
    <div className="grid grid-cols-1 gap-x-6 gap-y-4 border-t bg-canvas p-4 xl:grid-cols-2">
      <div className="flex flex-col gap-4">
        <Part title="Send as the bearer token">
          {schemesOf(operation).map(wordsOf).join(" or ") || "nothing: this route is open"}
        </Part>
        {operation.description && (
          <Part title="Notes">
            <Paragraphs>{operation.description}</Paragraphs>
          </Part>
        )}
        {fields("Path", parameters("path"))}
        {fields("Query", parameters("query"))}
        {fields("Body", schemaIn(operation.requestBody?.content))}
      </div>
      <div className="flex flex-col gap-4">
        <Part title="Example">
          <CodeBlock label="Example request" code={curlOf(props)} className="bg-surface" wrap />
        </Part>
        {fields("Reply", schemaIn(responses[0]?.[1].content))}
        <Part title="Statuses">
          <ul className="flex flex-col gap-1">
            {responses.map(([status, { description }]) => (
              <li key={status} className="flex items-baseline gap-2">
                <Badge tone={status < "300" ? "ok" : "neutral"} className="font-mono">
                  {status}
                </Badge>
                {status < "300" ? description : <Id>{description}</Id>}
              </li>
            ))}
          </ul>
        </Part>
      </div>
    </div>
  );
}
