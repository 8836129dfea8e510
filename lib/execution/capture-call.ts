import type { HydratedVersion } from "@/lib/catalog/hydrate";
import { type Failure, loggable } from "@/lib/platform/errors";
import { newId } from "@/lib/platform/ids";
import type { JsonObject } from "@/lib/platform/json";
import { cutText } from "@/lib/platform/text";
import { charged } from "@/lib/platform/turns";
import type { RunContext } from "@/lib/runs/run-context";
import type { ToolResult } from "@/lib/sources/backend";
import type { CapturedValues } from "@/lib/traces/captures/capture";
import { hasRoomToCapture, queueCapture } from "@/lib/traces/captures/store-captures";
import type { AnyDetail } from "@/lib/traces/event";
import type { Answer } from "./call-request";
import { capturedArguments, capturedResult } from "./captured-values";

const MAX_MESSAGE = 8000;

export interface EndedCall extends HydratedVersion {
  began: Date;
  arguments: JsonObject;
  /** Whether the overlay's pins are among them. */
  isPinned: boolean;
  end: { failure: Failure } | { answer: Answer; secrets(): string[] };
}

function endOf({ end, definition }: EndedCall): Partial<CapturedValues> {
  if ("failure" in end) {
    return {
      error: { code: end.failure.code, message: cutText(end.failure.message, MAX_MESSAGE) },
    };
  }
  const result = end.answer.result as ToolResult;
  // An API's structured content is only its text, parsed.
  const distinct = definition.binding.type === "openapi" ? { content: result.content } : result;
  return { ...capturedResult(distinct, end.secrets()), http: end.answer.http };
}

/** Keeps a call's values if its source says so, and notes that in `detail`. It never waits or throws. */
export function captureCall(
  ctx: RunContext,
  call: EndedCall,
  detail: Pick<AnyDetail, "captureId" | "captureLost">,
): void {
  const { tool, number: version } = call.version;
  const { name: source, capture: mode, deleted } = tool.source;
  const failed = "failure" in call.end || call.end.answer.status !== "ok";
  if (!mode || deleted || (mode === "errors" && !failed)) return;
  try {
    if (hasRoomToCapture(ctx, source)) {
      const sealed = charged(ctx, () =>
        ctx.keyring.privileged().credentials.seal({
          ...capturedArguments(call.arguments),
          pinned: call.isPinned ? Object.keys(call.definition.overlay?.pinned ?? {}) : [],
          ...endOf(call),
        } satisfies CapturedValues),
      );
      const [id, runId, at] = [newId("cap"), ctx.run.id, call.began];
      queueCapture(ctx, { id, runId, source, toolId: tool.id, version, failed, sealed, at });
      detail.captureId = id;
      return;
    }
  } catch (error) {
    ctx.log.error({ ...loggable(error), source }, "a call could not be captured");
  }
  detail.captureLost = true;
}
