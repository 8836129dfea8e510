import type {
  CallToolResult,
  InputRequests,
  InputRequiredResult,
  JSONRPCMessage,
} from "@modelcontextprotocol/server";
import { isInputRequired, MOST_ROUNDS } from "@/lib/platform/questions";
import type { RequestContext } from "@/lib/platform/request";
import { callMcpTool } from "../call-mcp-tool";
import { observeOperation } from "../observe-operation";
import { ownerOf, type Peer } from "../peer";
import { type LoneCall, MODERN } from "../transport/lone-call";
import { callAskingOnStream } from "./ask-on-stream";
import { onCancellation, readAnswer } from "./hear-client";
import { type Paused, sealState, unsealState } from "./request-state";
import { modesDeclared, NO_MODES, SESSION_HEADER } from "./session-id";

/** A `tools/call`, whichever way it came. */
export interface ToolCall extends LoneCall {
  /** Fires when its request has been closed. */
  signal: AbortSignal;
  requestState?: string;
  inputResponses?: Record<string, unknown>;
  /** Puts a message on the call's own stream. */
  send(message: JSONRPCMessage): void;
  /** Asks that its stream end without the reply. */
  withholdReply?(): void;
}

export type CallReply = CallToolResult | InputRequiredResult;

const NOT_ASKED: Paused = { rounds: 0, asked: [], state: {} };

/** One round of a call of 2026-07-28. Its client makes the next. */
async function callOnce(ctx: RequestContext, { caller }: Peer, call: ToolCall): Promise<CallReply> {
  const { params, revision, requestState, inputResponses } = call;
  const { rounds, asked, state } =
    requestState === undefined
      ? NOT_ASKED
      : unsealState(ctx, ownerOf(caller), params, requestState);
  ctx.asking = {
    modes: rounds < MOST_ROUNDS ? modesDeclared(call.capabilities) : NO_MODES,
    // Only to what the state says was asked. Any other would answer a question that no user has seen.
    answers: Object.fromEntries(asked.map((key) => [key, readAnswer(inputResponses?.[key])])),
    state,
  };
  const reply = await callMcpTool(ctx, caller, params, revision);
  if (!isInputRequired(reply)) return reply;
  const questions = Object.entries(reply.questions);
  return {
    resultType: "input_required",
    inputRequests: Object.fromEntries(
      questions.map(([key, params]) => [key, { method: "elicitation/create", params }]),
    ) as InputRequests,
    requestState: sealState(ctx, ownerOf(caller), params, {
      rounds: rounds + 1,
      asked: Object.keys(reply.questions),
      state: { ...state, ...reply.state },
    }),
  };
}

/**
 * At 2026-07-28, closing the request cancels the call. Before, that is only a lost connection, and a
 * cancellation is a message. Neither counts after the reply, since a backend that has asked goes on.
 */
async function callUntilCancelled(
  ctx: RequestContext,
  peer: Peer,
  call: ToolCall,
): Promise<CallReply> {
  const isModern = call.revision === MODERN;
  const left = new AbortController();
  const cancelled = isModern ? left : new AbortController();
  ctx.signal = left.signal;
  ctx.cancellation = cancelled.signal;
  const leave = (): void => left.abort();
  function cancel(): void {
    cancelled.abort();
    leave();
  }
  function onNotified(): void {
    // Without a session it may have been another client's, and this one must be told.
    if (peer.request.headers.has(SESSION_HEADER)) call.withholdReply?.();
    cancel();
  }

  if (call.signal.aborted) leave();
  call.signal.addEventListener("abort", leave);
  const stopListening = isModern ? undefined : onCancellation(ctx, peer, call.id, onNotified);
  try {
    return await (isModern
      ? callOnce(ctx, peer, call)
      : callAskingOnStream(ctx, peer, call, cancel));
  } finally {
    call.signal.removeEventListener("abort", leave);
    stopListening?.();
  }
}

export function answerCall(ctx: RequestContext, peer: Peer, call: ToolCall): Promise<CallReply> {
  const { id, params, revision, send } = call;
  const { name: tool, _meta } = params;
  const progressToken = _meta?.progressToken;
  const operation = { request: { method: "tools/call", id, _meta }, revision, tool };
  return observeOperation(ctx, operation, (observed) => {
    if (progressToken !== undefined) {
      observed.onProgress = (progress) =>
        send({
          method: "notifications/progress",
          params: { ...progress, progressToken },
          jsonrpc: "2.0",
        });
    }
    return callUntilCancelled(observed, peer, call);
  });
}
