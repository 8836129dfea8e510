// A call whose caller can put the backend's questions to its user. Each round is a request of its own,
// which takes the whole path of a call and goes on with the first one's claim.
import type { Approver } from "@/lib/access/asker";
import { Failure, isFailure, loggable } from "@/lib/platform/errors";
import { ownNodeLock } from "@/lib/platform/node-lock";
import type { InputRequired } from "@/lib/platform/questions";
import type { RequestContext } from "@/lib/platform/request";
import type { RunContext } from "@/lib/runs/run-context";
import type { Backend, Dispatch, DispatchOutcome } from "@/lib/sources/backend";
import { MODES, type Mode, type Questions, type UserAnswers } from "@/lib/sources/question";
import { loggingCall, noteCall } from "@/lib/traces/calls/log-call";
import { type Admitted, refuseIfDown } from "../admit";
import type { Answer, CallOutcome, CallRequest } from "../call-request";
import { admitAfresh, callTool, decideCall } from "../call-tool";
import { dispatchOnce, type Relay } from "../dispatch-once";
import { findEarlierOutcome, questionClosed } from "../ledger";
import type { ReasonToAsk } from "../reason-to-ask";
import { requireConnection } from "../require-connection";
import type { SelectedCall } from "../select-call";
import { answerHeld, type Conclude, endHeld, hasRoomToHold, hold } from "./held-requests";
import { abandonRound, openRound, type Round, takeRound } from "./open-round";
import { markAll } from "./wording";

interface Paused extends Round {
  /** Of the version and the arguments that the backend has. */
  fingerprint: string;
  keyHash?: string;
  /** Who had to approve it. */
  approver?: Approver;
  keys: string[];
  /** What a backend of 2026-07-28 wants back. */
  state?: string;
  /** Set if the backend turned the call away until its links are opened, and is what it said. */
  turnedAway?: Answer;
}

declare module "@/lib/platform/questions" {
  interface AskerStates {
    backend: Paused;
  }
}

function fingerprintOf({ version, argumentsHash }: SelectedCall): string {
  return `${version.digest} ${argumentsHash}`;
}

function answersTo({ keys }: Paused, { asking }: RequestContext): UserAnswers {
  return Object.fromEntries(
    keys.flatMap((key) => {
      const answer = asking?.answers[key];
      if (!answer) return [];
      return [[key, answer.action === "accept" ? answer : { action: answer.action }]];
    }),
  );
}

function changed(what: string): Failure {
  return new Failure("not_authorized", `Since the tool asked its question, ${what}.`, {
    explanation: { reason: what },
  });
}

function underWay({ callId }: Round, connection: Admitted["connection"]): Admitted {
  return { callId, recorded: true, isUnderWay: true, keepsAnswer: true, connection };
}

/** One answer may come twice, and the second finds what the first left. */
async function admitAgain(
  ctx: RunContext,
  call: SelectedCall,
  reason: ReasonToAsk | undefined,
  paused: Paused,
): Promise<Admitted | Answer> {
  if (fingerprintOf(call) !== paused.fingerprint) throw changed("it or its arguments have changed");
  if (reason && paused.approver !== "operator" && paused.approver !== reason.approver) {
    throw changed("the call has come to need an approval that it lacks");
  }
  const connection = await requireConnection(ctx, call);
  if (paused.holder === undefined) refuseIfDown(call, connection);
  const { callId } = paused;
  if (await takeRound(ctx, paused)) return underWay(paused, connection);
  const earlier = await findEarlierOutcome(ctx, { ...call, callId, keyHash: undefined });
  if (earlier) return earlier;
  throw questionClosed();
}

/** Nothing is left of a call that was turned away, so its retry is admitted as any call is. */
async function admitRetry(
  ctx: RunContext,
  call: SelectedCall,
  reason: ReasonToAsk | undefined,
  paused: Paused & { turnedAway: Answer },
): Promise<Admitted | CallOutcome> {
  // A round in between may have asked for something else, such as a connection.
  const declined = Object.values(answersTo(paused, ctx)).some(({ action }) => action !== "accept");
  return declined
    ? paused.turnedAway
    : admitAfresh(ctx, { ...call, callId: paused.callId }, reason);
}

/** The backend has begun the call, so no later refusal of its means that nothing was done. */
function afterAnswers(outcome: DispatchOutcome): DispatchOutcome {
  const { httpStatus, rpcCode } = outcome;
  if (outcome.kind === "not_sent") {
    const reason = `the user's answer could not be passed on: ${outcome.reason}`;
    return { kind: "no_answer", reason, httpStatus, rpcCode };
  }
  return outcome.kind === "answered" && outcome.turnedAway && !outcome.links
    ? { kind: "no_answer", reason: "it turned the user's answer away", httpStatus, rpcCode }
    : outcome;
}

/** Takes the last round in the user's place, so that the ledger, the trace and the log hear of its end. */
function concluder(first: RunContext, call: SelectedCall, { connection }: Admitted): Conclude {
  return async (at, outcome, isStopped) => {
    const cancellation = isStopped ? AbortSignal.abort() : undefined;
    const known = { maker: first.run };
    let isTaken = false;
    await loggingCall({ ...first, cancellation }, known, async (ctx) => {
      noteCall(ctx, { dropped: true });
      isTaken = await takeRound(ctx, at);
      if (!isTaken) return;
      noteCall(ctx, { dropped: false });
      const relay = { isHeld: true, deliver: async () => outcome };
      await dispatchOnce(ctx, { ...call, fitting: undefined }, underWay(at, connection), relay);
    }).catch((error: unknown) => {
      if (!isFailure(error)) first.log.warn(loggable(error), "could not end a call that asked");
    });
    return isTaken;
  };
}

function relayOf(
  ctx: RunContext,
  call: SelectedCall,
  claim: Admitted,
  { modes, approver, paused }: { modes: Mode[]; approver?: Approver; paused?: Paused },
): Relay<InputRequired> {
  const { callId, isUnderWay } = claim;
  const resumed = isUnderWay ? paused : undefined;
  const answers = resumed && answersTo(resumed, ctx);
  const round = (paused?.round ?? 0) + 1;
  const keyHash = resumed ? resumed.keyHash : call.keyHash;
  let holder = resumed?.holder;

  function ask(questions: Questions, more: Partial<Paused>): InputRequired {
    const facts = { callId, round, keyHash, approver: resumed?.approver ?? approver };
    const keys = Object.keys(questions);
    const backend = { ...facts, fingerprint: fingerprintOf(call), keys, ...more };
    return { status: "input_required", questions: markAll(call, questions), state: { backend } };
  }

  async function deliver(backend: Backend, dispatch: Dispatch): Promise<DispatchOutcome> {
    if (resumed && holder !== undefined) {
      return answerHeld(ctx, { ...resumed, holder }, answers ?? {}, dispatch);
    }
    const outcome = await backend.call({
      ...dispatch,
      idempotencyKey: keyHash,
      canAsk: hasRoomToHold(ctx, call) ? modes : [],
      resumed: resumed && { round: resumed.round, state: resumed.state, answers: answers ?? {} },
    });
    return resumed ? afterAnswers(outcome) : outcome;
  }

  return {
    isHeld: holder !== undefined,
    answered: answers && Object.values(answers).map(({ action }) => action),
    deliver,
    async pause({ questions, state, open }) {
      try {
        if (open) holder = await ownNodeLock(ctx);
        await openRound(ctx, call, { callId, round, holder });
      } catch (error) {
        open?.end();
        throw error;
      }
      if (open) hold(ctx, call, { callId, round }, open, concluder(ctx, call, claim));
      return ask(questions, { state, holder });
    },
    offer(links, turnedAway) {
      if (paused?.turnedAway || links.length === 0 || !modes.includes("url")) return undefined;
      const questions = links.map((link, index) => [`link${index + 1}`, link]);
      return ask(Object.fromEntries(questions), { turnedAway });
    },
  };
}

/** As `callTool`, but where the caller can be asked, the call may end with its backend's questions. */
export async function relayCall(
  ctx: RunContext,
  request: CallRequest,
): Promise<CallOutcome | InputRequired> {
  const modes = MODES.filter((mode) => ctx.asking?.modes[mode]);
  const paused = ctx.asking?.state.backend;
  if (modes.length === 0 && !paused) return callTool(ctx, request);
  let approver: Approver | undefined;
  const { call, admitted } = await decideCall(ctx, request, (call, reason) => {
    approver = reason?.approver;
    if (!paused) return admitAfresh(ctx, call, reason);
    const { turnedAway } = paused;
    return turnedAway
      ? admitRetry(ctx, call, reason, { ...paused, turnedAway })
      : admitAgain(ctx, call, reason, paused);
  });
  if ("status" in admitted) return admitted;
  return dispatchOnce(
    ctx,
    call,
    admitted,
    relayOf(ctx, call, admitted, { modes, approver, paused }),
  );
}

/** Whether this request brings answers for a backend that has begun the call. */
export function answersBackend({ asking }: RequestContext): boolean {
  const paused = asking?.state.backend;
  return paused !== undefined && !paused.turnedAway;
}

/**
 * For a request that failed. If it brought an answer that the backend still waits for, the call is
 * ended, and the failure says so.
 */
export async function endIfPaused(ctx: RequestContext, error: Failure): Promise<Failure> {
  const paused = ctx.asking?.state.backend;
  if (!paused || paused.turnedAway) return error;
  try {
    if (!(await abandonRound(ctx, paused))) return error;
    if (paused.holder !== undefined) await endHeld(ctx, paused);
  } catch (cause) {
    ctx.log.warn({ ...loggable(cause), callId: paused.callId }, "could not end a call that asked");
  }
  const message = `${error.message} The tool had already begun, and was stopped without the user's answer. Whatever it did before it asked still stands, so check that before any repeat.`;
  const { code, stage, details, explanation } = error;
  return new Failure(code, message, {
    stage,
    explanation,
    details: { ...details, callId: paused.callId },
  });
}
