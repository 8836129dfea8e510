import type {
  CallToolResult,
  ClientCapabilities,
  InputRequests,
  InputRequiredResult,
  JSONRPCMessage,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import { isJsonObject, type JsonObject } from "@/lib/platform/json";
import {
  type Asking,
  type InputRequired,
  MOST_ROUNDS,
  type UserAnswer,
} from "@/lib/platform/questions";
import type { RequestContext } from "@/lib/platform/request";
import { callMcpTool } from "./call-mcp-tool";
import { type LoneCall, MODERN } from "./lone-call";
import type { McpCaller } from "./mcp-caller";
import { observeOperation } from "./observe-operation";
import { type Paused, sealState, unsealState } from "./request-state";

/** A `tools/call`, whichever way it came. */
export interface ToolCall extends LoneCall {
  /** Fires when the caller has left. */
  signal: AbortSignal;
  requestState?: string;
  inputResponses?: Record<string, unknown>;
  /** Puts a message on the call's own stream. */
  send(message: JSONRPCMessage): void;
}

export type CallReply = CallToolResult | InputRequiredResult;

const NO_MODES: Asking["modes"] = { form: false, url: false };
const NOT_ASKED: Paused = { rounds: 0, asked: [], state: {} };

const answerSchema = z.object({
  action: z.enum(["accept", "decline", "cancel"]),
  content: z.custom<JsonObject>(isJsonObject).optional(),
});

function readAnswer(sent: unknown): UserAnswer | undefined {
  return answerSchema.safeParse(sent).data;
}

/** Before there were modes, an empty declaration meant forms. */
function modesOf(capabilities: ClientCapabilities | undefined): Asking["modes"] {
  const declared = capabilities?.elicitation;
  if (!declared) return NO_MODES;
  return { form: Boolean(declared.form) || !declared.url, url: Boolean(declared.url) };
}

function ownerOf(caller: McpCaller): string {
  if ("run" in caller) return caller.run.id;
  const { principal, agent } = caller.holder;
  return JSON.stringify([principal.tenantId, principal.userId, agent]);
}

function isQuestion(reply: CallToolResult | InputRequired): reply is InputRequired {
  return reply.status === "input_required";
}

async function oneRound(
  ctx: RequestContext,
  caller: McpCaller,
  call: ToolCall,
): Promise<CallReply> {
  const { params, revision, requestState, inputResponses } = call;
  const owner = ownerOf(caller);
  const { rounds, asked, state } =
    requestState === undefined ? NOT_ASKED : unsealState(ctx, owner, params, requestState);
  ctx.asking = {
    modes: rounds < MOST_ROUNDS ? modesOf(call.capabilities) : NO_MODES,
    answers: Object.fromEntries(asked.map((key) => [key, readAnswer(inputResponses?.[key])])),
    state,
  };
  const reply = await callMcpTool(ctx, caller, params, revision);
  if (!isQuestion(reply)) return reply;
  const questions = Object.entries(reply.questions);
  return {
    resultType: "input_required",
    inputRequests: Object.fromEntries(
      questions.map(([key, params]) => [key, { method: "elicitation/create", params }]),
    ) as InputRequests,
    requestState: sealState(ctx, owner, params, {
      rounds: rounds + 1,
      asked: Object.keys(reply.questions),
      state: { ...state, ...reply.state },
    }),
  };
}

export function answerCall(
  ctx: RequestContext,
  caller: McpCaller,
  call: ToolCall,
): Promise<CallReply> {
  const { id, params, revision, signal, send } = call;
  const { name: tool, _meta } = params;
  const progressToken = _meta?.progressToken;
  const operation = { request: { method: "tools/call", id, _meta }, revision, tool };
  return observeOperation(ctx, operation, (observed) => {
    observed.signal = signal;
    if (revision === MODERN) observed.cancellation = signal;
    if (progressToken !== undefined) {
      observed.onProgress = (progress) =>
        send({
          method: "notifications/progress",
          params: { ...progress, progressToken },
          jsonrpc: "2.0",
        });
    }
    return oneRound(observed, caller, call);
  });
}
