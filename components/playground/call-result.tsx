"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import type { Reply } from "@/components/api/routes";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { CodeBlock, JsonView } from "@/components/ui/code";
import { parseJson, stringifyJson } from "@/lib/client/json";
import type { JsonObject } from "@/lib/platform/json";

type Outcome = Reply<"POST /api/v1/runs/{id}/calls">;

const PICTURES = ["image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml"];

export function CallResult({
  outcome,
  onRepeat,
}: {
  outcome: Outcome;
  onRepeat: () => void;
}): ReactNode {
  if (outcome.status === "approval_required") {
    return (
      <Callout
        tone="warn"
        title="Approval required"
        action={
          <Button size="sm" onClick={onRepeat}>
            Repeat the call
          </Button>
        }
      >
        Nothing was sent.{" "}
        <Link href="/approvals" target="_blank" className="link">
          Approve it in a new tab
        </Link>
        , then repeat it as an agent would.
      </Callout>
    );
  }
  const { content, structuredContent } = outcome.result;
  // Backends commonly send the same JSON both ways.
  const repeated = content.some(
    ({ text }) => stringifyJson(parsed(text)) === stringifyJson(structuredContent),
  );
  return (
    <>
      {outcome.status === "ok" ? (
        <Callout tone="ok" title="The backend answered" />
      ) : (
        <Callout tone="danger" title="The backend answered with an error" />
      )}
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
