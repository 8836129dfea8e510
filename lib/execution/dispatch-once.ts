import { setTimeout as sleep } from "node:timers/promises";
import { withoutOverlay } from "@/lib/catalog/definition";
import { type ErrorCode, Failure, isFailure, loggable } from "@/lib/platform/errors";
import { isJsonObject } from "@/lib/platform/json";
import { chargeBytes, charged } from "@/lib/platform/turns";
import { payerOf } from "@/lib/runs/owners-run";
import type { RunContext } from "@/lib/runs/run-context";
import type { Backend, Dispatch, DispatchOutcome } from "@/lib/sources/backend";
import { backendFor } from "@/lib/sources/backends";
import { type Address, noteAnswer, noteFailure } from "@/lib/sources/breaker";
import { noteUse } from "@/lib/sources/connections/open-connection";
import { searchable } from "@/lib/sources/http/secret-values";
import type { Link } from "@/lib/sources/question";
import { syncSoon } from "@/lib/sources/schedule-sync";
import { type EventDraft, inStage } from "@/lib/traces/record";
import type { Admitted } from "./admit";
import type { Answer } from "./call-request";
import { captureCall, type EndedCall } from "./capture-call";
import { signContext, trialOf } from "./context-token";
import { takePlace } from "./in-flight";
import { type Claim, outcomeUnknown, release, settle } from "./ledger";
import { resultOf } from "./questions/wording";
import { addressOf, connectionRequired, lackAfter } from "./require-connection";
import { fitAnswer } from "./results/fit-answer";
import type { SelectedCall } from "./select-call";
import { withinDepth } from "./within-depth";

const LEDGER_RETRY_MS = [200, 1000, 3000];

/** What the backend did stands, whether or not Postgres is there to hear of it. */
async function keepLedger(
  ctx: RunContext,
  claim: Claim,
  write: () => Promise<void>,
): Promise<void> {
  if (!claim.recorded) return;
  for (const wait of [0, ...LEDGER_RETRY_MS]) {
    if (wait) await sleep(wait);
    try {
      return await write();
    } catch (error) {
      ctx.log.warn(
        { ...loggable(error), callId: claim.callId },
        "could not record a call's outcome",
      );
    }
  }
}

/**
 * A call in the ledger is seen through though its caller has gone, so that a retry finds its answer.
 * Only a cancellation stops it.
 */
function signalFor(ctx: RunContext, claim: Claim): AbortSignal | undefined {
  return claim.recorded ? ctx.cancellation : ctx.signal;
}

type Asked = Extract<DispatchOutcome, { kind: "asked" }>;

/** How a call goes on that may stop to ask its user. `Paused` is what it then ends with. */
export interface Relay<Paused> {
  /** Its request is open already, and has a place among those that are held. */
  isHeld: boolean;
  /** What the user did with the questions of the round before. */
  answered?: string[];
  deliver(backend: Backend, dispatch: Dispatch): Promise<DispatchOutcome>;
  pause?(asked: Asked): Promise<Paused>;
  /** Undefined if the links are to stay in the answer. */
  offer?(links: Link[], turnedAway: Answer): Paused | undefined;
}

interface Sent {
  outcome: DispatchOutcome;
  /** The credentials that went with it. */
  secrets(): string[];
}

async function send(
  ctx: RunContext,
  call: SelectedCall,
  claim: Admitted,
  relay?: Relay<unknown>,
): Promise<Sent> {
  const { onProgress } = ctx;
  let handedOver = false;
  let leave: (() => void) | undefined;
  try {
    // After the claim, so that the retries that race for one key take one place between them.
    if (!relay?.isHeld) leave = takePlace(ctx, call.version.tool.source, payerOf(ctx.run).tenantId);
    const backend = await backendFor(ctx, call.version.tool.source);
    const context = await signContext(ctx, call.version, claim.callId);
    handedOver = true;
    const dispatch: Dispatch = {
      definition: withoutOverlay(call.definition),
      // An answer that is stored for a key may be replayed in a run without limits.
      textOnly: call.fitting !== undefined && !call.keyHash,
      arguments: call.arguments,
      principal: ctx.subject.principal,
      runId: ctx.run.id,
      trial: trialOf(ctx.run),
      connection: claim.connection,
      context,
      callId: claim.callId,
      // Scoped, or two tenants who chose the same key would collide at the backend.
      idempotencyKey: call.keyHash,
      traceparent: ctx.traceparent,
      signal: signalFor(ctx, claim),
      onEvent: onProgress && ((event) => onProgress(event.progress)),
    };
    const outcome = await (relay ? relay.deliver(backend, dispatch) : backend.call(dispatch));
    const secrets = (): string[] =>
      searchable([
        context,
        ...backend.secrets(),
        ...(claim.connection?.credentials.secrets() ?? []),
      ]);
    return { outcome, secrets };
  } catch (error) {
    if (handedOver && !isFailure(error, "invalid_arguments")) {
      ctx.log.error(loggable(error), "a dispatch threw");
      const reason = "its answer could not be read";
      return { outcome: { kind: "no_answer", reason }, secrets: () => [] };
    }
    await keepLedger(ctx, claim, () => release(ctx, claim));
    throw error;
  } finally {
    leave?.();
  }
}

async function learnFrom(
  ctx: RunContext,
  address: Address,
  outcome: DispatchOutcome,
): Promise<void> {
  const source = address.source.name;
  try {
    if ("reason" in outcome) return noteFailure(ctx, address, `Last failure: ${outcome.reason}.`);
    await noteAnswer(ctx, address);
    if ("stale" in outcome && outcome.stale) await syncSoon(ctx, source, "stale_call");
  } catch (error) {
    ctx.log.warn({ ...loggable(error), source }, "could not record a source's health");
  }
}

/** Structured content is mostly said again as text, and costs more to read and write than that. */
function lengthOf({ content, structuredContent }: Answer["result"]): number {
  const parts = content.flatMap(({ text, data, resource }) =>
    isJsonObject(resource) ? [resource.text, resource.blob] : [text, data],
  );
  const length = parts.reduce<number>(
    (sum, part) => sum + (typeof part === "string" ? part.length : 0),
    0,
  );
  return structuredContent === undefined ? length : length * 3;
}

/** Sends the call and classes what came of it. */
async function answerTo<Paused>(
  ctx: RunContext,
  call: SelectedCall,
  claim: Admitted,
  event: EventDraft<"execute">,
  relay: Relay<Paused> | undefined,
): Promise<{ answer: Answer; links?: Link[]; secrets: Sent["secrets"] } | { paused: Paused }> {
  const { callId, connection } = claim;
  const address = addressOf(call, connection);
  const { outcome, secrets } = await send(ctx, call, claim, relay);
  const { httpStatus, rpcCode } = outcome;
  const dispatched = outcome.kind !== "not_sent";
  event.detail = { callId, source: address.source.name, dispatched, httpStatus, rpcCode };
  if (relay?.answered) event.detail.answered = relay.answered;
  if (outcome.unasked) event.detail.unasked = outcome.unasked;
  event.attributes = {
    ...event.attributes,
    "http.response.status_code": httpStatus,
    "rpc.response.status_code": rpcCode?.toString(),
  };
  if (connection) {
    event.detail.connection = connection.traced;
    if (dispatched) noteUse(ctx, connection);
    const lack = await lackAfter(outcome, connection);
    if (lack) {
      await keepLedger(ctx, claim, () => release(ctx, claim));
      throw await connectionRequired(ctx, call, lack);
    }
  }
  const isCancelled = "reason" in outcome && signalFor(ctx, claim)?.aborted;
  // That says nothing of the source's health.
  if (!isCancelled) await learnFrom(ctx, address, outcome);

  if (outcome.kind === "asked") {
    if (!relay?.pause) throw new Error("A backend asked a caller who cannot be asked.");
    event.outcome = "input_required";
    event.detail.asked = Object.values(outcome.questions).map(({ mode }) => mode);
    return { paused: await relay.pause(outcome) };
  }
  if (outcome.kind === "answered") {
    const status = outcome.isError ? "tool_error" : "ok";
    const answer: Answer = {
      status,
      callId,
      result: charged(ctx, () => withinDepth(resultOf(call, outcome))),
      http: outcome.http,
    };
    chargeBytes(ctx, lengthOf(answer.result));
    await keepLedger(ctx, claim, () =>
      outcome.turnedAway
        ? release(ctx, { ...claim, isUnderWay: false })
        : settle(ctx, call, claim, answer),
    );
    event.outcome = status;
    event.failed = outcome.isError;
    return { answer, links: outcome.links, secrets };
  }
  const { kind, reason } = outcome;
  if (kind === "no_answer" && call.version.sideEffect !== "read") {
    await keepLedger(ctx, claim, () => settle(ctx, call, claim, undefined));
    const why = isCancelled ? "its caller cancelled it" : `no answer came (${reason})`;
    throw outcomeUnknown(callId, why);
  }
  // A read that was sent has used its approval, though its key is free to try again.
  const unused = kind === "not_sent" ? claim : { ...claim, approval: undefined };
  await keepLedger(ctx, claim, () => release(ctx, unused));
  if (isCancelled) throw new Failure("cancelled", "The call was cancelled by its caller.");
  const what = kind === "not_sent" ? "The call was not sent" : "The call to the backend failed";
  throw new Failure("backend_unavailable", `${what}: ${reason}. It is safe to try again.`, {
    explanation: { reason },
  });
}

/** These say nothing of the call itself. */
const NOT_CAPTURED: ErrorCode[] = ["cancelled", "rate_limited"];

/** Sends the call, never more than once. */
export function dispatchOnce<Paused = never>(
  ctx: RunContext,
  call: SelectedCall,
  claim: Admitted,
  relay?: Relay<Paused>,
): Promise<Answer | Paused> {
  const { tool, number } = call.version;
  return inStage(ctx, "execute", async (event, traceparent) => {
    event.toolId = tool.id;
    event.version = number;
    event.attributes = {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": tool.name,
      "gen_ai.tool.call.id": claim.callId,
      "mcp.method.name": call.definition.binding.type === "openapi" ? undefined : "tools/call",
    };
    const began = new Date();
    const capture = (end: EndedCall["end"]): void =>
      captureCall(ctx, { ...call, began, isPinned: true, end }, event.detail);
    const end = await answerTo({ ...ctx, traceparent }, call, claim, event, relay).catch(
      (error) => {
        if (isFailure(error) && !NOT_CAPTURED.includes(error.code)) capture({ failure: error });
        throw error;
      },
    );
    if ("paused" in end) return end.paused;
    capture(end);
    const offered = end.links && relay?.offer?.(end.links, end.answer);
    if (offered) event.detail.asked = end.links?.map(({ mode }) => mode);
    if (offered) return offered;
    return fitAnswer(ctx, call, end.answer, event.detail);
  });
}
