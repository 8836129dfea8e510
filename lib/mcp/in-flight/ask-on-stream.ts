// Does for a client of 2025 what a newer one does by itself: has a call's questions answered, and makes
// the call again.
import { setTimeout as sleep } from "node:timers/promises";
import type { CallToolResult } from "@modelcontextprotocol/server";
import { nextMessage } from "@/lib/platform/messages";
import {
  ANSWER_WITHIN_MS,
  type Asking,
  type InputRequired,
  isInputRequired,
  MOST_ROUNDS,
  type Question,
} from "@/lib/platform/questions";
import { beginRequest, type RequestContext } from "@/lib/platform/request";
import { stoppingSignal } from "@/lib/platform/stopping";
import { callMcpTool } from "../call-mcp-tool";
import { identify, type McpCaller } from "../mcp-caller";
import { type Peer, payerOfCaller } from "../peer";
import type { ToolCall } from "./answer-call";
import { type ClientResponse, newRequestTo } from "./hear-client";
import { modesOfSession, NO_MODES, SESSION_HEADER } from "./session-id";
import { hasRoomToWait, whileWaiting } from "./waiting-calls";

/** The revision that brought modes. */
const MODES_SINCE = "2025-11-25";
/** Between two rounds with no question. */
const PAUSE_MS = 250;
export const PING_AFTER_MS = 5000;
export const PONG_WITHIN_MS = 10_000;

function paramsOf(question: Question, id: string, revision: string): Record<string, unknown> {
  if (question.mode === "url") return { ...question, elicitationId: id };
  const { message, requestedSchema } = question;
  return revision < MODES_SINCE ? { message, requestedSchema } : question;
}

/** An earlier `toolcrib mcp` has Node's own user agent, and cannot sign a user in. */
function mayBeEarlierBridge({ caller, request }: Peer): boolean {
  const isSignedIn = "holder" in caller && caller.holder.signedIn;
  return !isSignedIn && request.headers.get("user-agent") === "node";
}

/**
 * That bridge shows its client our questions and drops the answers, so its calls would never end. Only
 * a ping tells it from a slow user. No other client is pinged, since some answer none while they ask.
 */
function endIfMute(ctx: RequestContext, peer: Peer, call: ToolCall, wait: AbortController): void {
  async function ping(): Promise<void> {
    const { id, address } = newRequestTo(peer);
    const pong = nextMessage(ctx, address, { timeoutMs: PONG_WITHIN_MS, signals: [wait.signal] });
    call.send({ jsonrpc: "2.0", id, method: "ping" });
    if (!(await pong)) wait.abort();
  }
  const timer = setTimeout(ping, PING_AFTER_MS);
  wait.signal.addEventListener("abort", () => clearTimeout(timer));
}

async function put(
  ctx: RequestContext,
  peer: Peer,
  call: ToolCall,
  question: Question,
): Promise<ClientResponse | undefined> {
  const { id, address } = newRequestTo(peer);
  const over = new AbortController();
  const signals = [ctx.signal, stoppingSignal(ctx), over.signal];
  const responded = nextMessage<ClientResponse>(ctx, address, {
    timeoutMs: ANSWER_WITHIN_MS,
    signals,
  });
  const params = paramsOf(question, id, call.revision);
  call.send({ jsonrpc: "2.0", id, method: "elicitation/create", params });
  if (mayBeEarlierBridge(peer)) endIfMute(ctx, peer, call, over);
  const response = await responded;
  over.abort();
  if (response) return response;
  // Or its dialog would stay open.
  const withdrawn = { requestId: id, reason: "The call no longer waits for an answer." };
  call.send({ jsonrpc: "2.0", method: "notifications/cancelled", params: withdrawn });
  return undefined;
}

function canAsk(ctx: RequestContext, { caller }: Peer): boolean {
  const isEnding = ctx.signal?.aborted || stoppingSignal(ctx).aborted;
  return !isEnding && hasRoomToWait(ctx, payerOfCaller(caller));
}

interface Heard {
  answers: Asking["answers"];
  /** Whether the client responded to every question. */
  isThere: boolean;
  caller?: McpCaller;
}

async function ask(
  ctx: RequestContext,
  peer: Peer,
  call: ToolCall,
  questions: InputRequired["questions"],
  mayAsk: boolean,
): Promise<Heard> {
  const asked = Object.entries(questions);
  if (asked.length === 0) await sleep(PAUSE_MS);
  const putAll = (): Promise<(ClientResponse | undefined)[]> =>
    Promise.all(asked.map(([, question]) => put(ctx, peer, call, question)));
  const responses = mayAsk ? await whileWaiting(ctx, payerOfCaller(peer.caller), putAll) : [];
  return {
    answers: Object.fromEntries(
      asked.map(([key], index) => [key, responses[index]?.answer ?? { action: "cancel" }]),
    ),
    isThere: asked.every((_, index) => responses[index]),
    caller: responses.find((response) => response?.caller)?.caller,
  };
}

/** Every round ends in a call, so that what an earlier one claimed is always given back. */
export async function callAskingOnStream(
  first: RequestContext,
  peer: Peer,
  call: ToolCall,
  cancel: () => void,
): Promise<CallToolResult> {
  let ctx = first;
  let { caller } = peer;
  let modes = modesOfSession(ctx, peer.request.headers.get(SESSION_HEADER));
  let answers: Asking["answers"] = {};
  let state: Asking["state"] = {};
  for (let rounds = 0; rounds <= 2 * MOST_ROUNDS; rounds++) {
    if (modes !== NO_MODES && (rounds >= MOST_ROUNDS || !canAsk(ctx, peer))) modes = NO_MODES;
    ctx.asking = { modes, answers, state };
    const reply = await callMcpTool(ctx, caller, call.params, call.revision);
    if (!isInputRequired(reply)) return reply;

    const mayAsk = modes !== NO_MODES && canAsk(ctx, peer);
    const heard = await ask(ctx, peer, call, reply.questions, mayAsk);
    if (!heard.isThere) modes = NO_MODES;
    answers = heard.answers;
    state = { ...state, ...reply.state };
    // Minutes may have passed. The token may have been refreshed since, or the key revoked.
    try {
      ctx = await beginRequest(ctx, ctx.requestId);
      caller = heard.caller ?? (await identify(ctx, peer.request));
    } catch {
      cancel();
    }
  }
  throw new Error("A call went on asking a client that cannot be asked.");
}
