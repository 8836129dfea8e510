"use client";

import type { ReactNode } from "react";
import { Callout } from "@/components/ui/callout";
import { CodeBlock, JsonView } from "@/components/ui/code";
import { formatCount } from "@/components/ui/format";
import { parseJson, stringifyJson } from "@/lib/client/json";
import { isNote } from "@/lib/client/result-notes";
import type { Answer } from "@/lib/execution/call-request";
import type { JsonObject } from "@/lib/platform/json";

const PICTURES = ["image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml"];

export function CallResult({ answer }: { answer: Answer }): ReactNode {
  const { status, result, replayed, shortened, projected, warning } = answer;
  return (
    <>
      <Callout
        tone={status === "ok" ? "ok" : "danger"}
        title={`The backend answered${status === "ok" ? "" : " with an error"}`}
      >
        {replayed && "This is its answer to the earlier try. Nothing was sent again. "}
        {shortened
          ? `It is shortened, from about ${formatCount(shortened.totalTokens, "token")}.`
          : projected && "A projection left some of it out."}
      </Callout>
      {warning && (
        <Callout tone="warn" title="The agent is warned">
          {warning}
        </Callout>
      )}
      <ResultBlocks result={result} />
    </>
  );
}

export function ResultBlocks({ result }: Pick<Answer, "result">): ReactNode {
  const { content, structuredContent } = result;
  const note = content.findLast(isNote);
  // Backends commonly send the same JSON both ways.
  const repeated = content.some(
    ({ text }) => stringifyJson(parsed(text)) === stringifyJson(structuredContent),
  );
  return (
    <>
      {content.map((block, index) => block !== note && <Block key={index} block={block} />)}
      {structuredContent !== undefined && !repeated && (
        <JsonView wrap label="Structured result" value={structuredContent} />
      )}
      {note && (
        <p className="wrap-anywhere border-l-2 pl-3 text-muted text-xs">
          <span className="font-medium text-fg">The agent is told:</span> {String(note.text)}
        </p>
      )}
    </>
  );
}

function parsed(text: unknown): unknown {
  try {
    return parseJson(String(text));
  } catch {
    return undefined;
  }
}

function Block({ block }: { block: JsonObject }): ReactNode {
  const { type, text, mimeType, data } = block;
  if (type === "image" && PICTURES.includes(String(mimeType))) {
    return (
      <img
        alt="What the tool returned"
        src={`data:${mimeType};base64,${data}`}
        className="max-h-96 max-w-full self-start rounded-md border"
      />
    );
  }
  if (typeof text !== "string") return <JsonView wrap label="Result" value={block} />;
  const value = parsed(text);
  // Text that parsing would alter, such as 1.50, is shown as it came.
  return stringifyJson(value) === text ? (
    <JsonView wrap label="Result" value={value} />
  ) : (
    <CodeBlock wrap label="Result" code={text} />
  );
}
