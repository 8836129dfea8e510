// At 2026-07-28 the client carries a call's state from one round to the next, so no node keeps it.

import { INVALID_PARAMS, ProtocolError } from "@modelcontextprotocol/server";
import type { Platform } from "@/lib/platform/platform";
import { ANSWER_WITHIN_MS, type Asking } from "@/lib/platform/questions";
import { sealAsText, unsealText } from "@/lib/platform/sealed-text";
import type { LoneCall } from "../transport/lone-call";

/** A call that has asked and not been answered. */
export interface Paused {
  rounds: number;
  /** The keys of its questions. */
  asked: string[];
  state: Asking["state"];
}

interface Sealed extends Paused {
  binding: string;
  expiresAt: number;
}

function bindingOf(
  ctx: Platform,
  owner: string,
  { name, arguments: args }: LoneCall["params"],
): string {
  return ctx.keyring.hash(["request state", owner, name, args ?? {}]);
}

export function sealState(
  ctx: Platform,
  owner: string,
  params: LoneCall["params"],
  paused: Paused,
): string {
  const binding = bindingOf(ctx, owner, params);
  const sealed: Sealed = { ...paused, binding, expiresAt: Date.now() + ANSWER_WITHIN_MS };
  return sealAsText(ctx, sealed);
}

function refusal(problem: string): ProtocolError {
  const message = `requestState: ${problem}. Make the call again without it.`;
  return new ProtocolError(INVALID_PARAMS, message, { reason: "invalid_request_state" });
}

export function unsealState(
  ctx: Platform,
  owner: string,
  params: LoneCall["params"],
  text: string,
): Paused {
  const sealed = unsealText<Sealed>(ctx, text);
  if (sealed?.binding !== bindingOf(ctx, owner, params)) {
    throw refusal("it was not issued to this caller for this tool and these arguments");
  }
  if (sealed.expiresAt < Date.now()) {
    throw refusal(`it has expired: an answer is due within ${ANSWER_WITHIN_MS / 60_000} minutes`);
  }
  return sealed;
}
