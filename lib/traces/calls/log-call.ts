import { sourceOf } from "@/lib/catalog/tool-name";
import type { Principal } from "@/lib/identity/principal";
import { isFailure, type Stage } from "@/lib/platform/errors";
import type { RunKind } from "@/lib/platform/generated/client";
import { newId } from "@/lib/platform/ids";
import type { RequestContext } from "@/lib/platform/request";
import { cutText } from "@/lib/platform/text";
import { bufferCall, type CallRow } from "../buffer";
import type { AnyDetail, StageOutcome } from "../event";
import type { EventDraft } from "../record";
import type { LoggedOutcome } from "./outcomes";

/** A run, or someone for whom none could be started. */
export interface CallMaker {
  id?: string;
  kind: RunKind;
  agent?: string;
  subject: { principal: Principal };
}

/** What is known so far of a call request. Each of its trace events adds to it. */
export interface CallDraft {
  id: string;
  startedAt: Date;
  maker?: CallMaker;
  /** What the caller typed. */
  named?: string;
  toolId?: string;
  version?: number;
  stage: Stage;
  outcome: StageOutcome;
  detail: Pick<AnyDetail, "callId" | "approvalId" | "httpStatus">;
  /** It is no call after all, such as a read of a kept result. */
  dropped?: boolean;
}

declare module "@/lib/platform/request" {
  interface RequestContext {
    /** Set within `loggingCall`. */
    callDraft?: CallDraft;
  }
}

/** As much of a name as a trace keeps. */
const LONGEST_NAME = 200;

/** The row of this call if it ended now, in this way. Undefined until it is known whose it is. */
export function rowOf(
  { callDraft: draft, requestId }: RequestContext,
  stage: Stage,
  outcome: LoggedOutcome,
): CallRow | undefined {
  if (!draft?.maker || draft.dropped) return undefined;
  const { maker, toolId, detail } = draft;
  return {
    id: draft.id,
    request_id: requestId,
    run_id: maker.id,
    kind: maker.kind,
    agent: maker.agent,
    tenant_id: maker.subject.principal.tenantId,
    user_id: maker.subject.principal.userId,
    tool: toolId ?? cutText(draft.named ?? "", LONGEST_NAME),
    source: toolId && sourceOf(toolId),
    version: draft.version,
    outcome,
    stage,
    http_status: detail.httpStatus,
    call_id: detail.callId,
    approval_id: detail.approvalId,
    started_at: draft.startedAt.toISOString(),
  };
}

/** A call's last event says how it ended. */
export function noteEvent(
  { callDraft: draft }: RequestContext,
  maker: CallMaker,
  stage: Stage,
  { outcome, toolId, version, detail }: EventDraft,
): void {
  // An MCP call may have to start its run first.
  if (!draft || stage === "snapshot" || (stage === "identify" && outcome === "ok")) return;
  const { callId, approvalId, httpStatus } = detail as AnyDetail;
  Object.assign(draft, { maker, stage, outcome }, toolId && { toolId, version });
  draft.detail = {
    callId: callId ?? draft.detail.callId,
    approvalId: approvalId ?? draft.detail.approvalId,
    httpStatus,
  };
}

export function noteCall(ctx: RequestContext, facts: Partial<CallDraft>): void {
  if (ctx.callDraft) Object.assign(ctx.callDraft, facts);
}

/** Serves one call request, and gives it one row in the log of calls, however it ends. */
export async function loggingCall<Ctx extends RequestContext, T>(
  request: Ctx,
  known: Pick<CallDraft, "maker" | "named">,
  serve: (ctx: Ctx) => Promise<T>,
): Promise<T> {
  const began = performance.now();
  const draft: CallDraft = {
    ...known,
    id: newId("log"),
    startedAt: new Date(),
    stage: "select",
    outcome: "ok",
    detail: {},
  };
  const ctx = { ...request, callDraft: draft };
  try {
    return await serve(ctx);
  } catch (error) {
    const failure = isFailure(error) ? error : undefined;
    draft.outcome = failure?.code ?? "internal";
    draft.stage = failure?.stage ?? draft.stage;
    const callId = failure?.details?.callId;
    if (typeof callId === "string") draft.detail.callId = callId;
    throw error;
  } finally {
    const row = rowOf(ctx, draft.stage, draft.outcome as LoggedOutcome);
    if (row) {
      bufferCall(ctx, { ...row, duration_ms: Math.round((performance.now() - began) * 100) / 100 });
      if (ctx.notes) Object.assign(ctx.notes, { tenantId: row.tenant_id, userId: row.user_id });
    }
  }
}
