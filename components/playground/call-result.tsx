"use client";

import type { ReactNode } from "react";
import { Callout } from "@/components/ui/callout";
import { CodeBlock, JsonView } from "@/components/ui/code";
import { parseJson, stringifyJson } from "@/lib/client/json";
import type { Answer } from "@/lib/execution/call-request";
import type { JsonObject } from "@/lib/platform/json";

const PICTURES = ["image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml"];

export function CallResult({ answer }: { answer: Answer }): ReactNode {
  const { content, structuredContent } = answer.result;
  // Backends commonly send the same JSON both ways.
  const repeated = content.some(
    ({ text }) => stringifyJson(parsed(text)) === stringifyJson(structuredContent),
  );
  return (
    <>
      <Callout
        tone={answer.status === "ok" ? "ok" : "danger"}
        title={`The backend answered${answer.status === "ok" ? "" : " with an error"}`}
      >
        {answer.replayed && "This is its answer to the earlier try. Nothing was sent again."}
      </Callout>
      {content.map((block, index) => (
        <Block key={index} block={block} />
      ))}
      {structuredContent !== undefined && !repeated && (
        <JsonView wrap label="Structured result" value={structuredContent} />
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
