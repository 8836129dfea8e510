import type { Approvals } from "./approvals.js";
import { isToolcribError } from "./errors.js";
import { unlessAborted } from "./transport.js";
import type { Arguments } from "./wire.js";
import type { Approval, Decision } from "./wire-approvals.js";

/** A call as Toolcrib recorded it. A long number in its arguments is an `ExactNumber`. */
export interface CallToConfirm extends Approval {
  arguments: Arguments;
}

/**
 * A yes approves the call, which is repeated once with its idempotency key. A no denies it: it
 * throws `approval_denied`, which quotes the `reason` for the model. Undefined, like anything else
 * that is no clear yes or no, leaves the call waiting.
 */
export type Confirmation = boolean | { approved: boolean; reason?: string } | undefined;

/**
 * Shows a call to its user, with the arguments that will be sent, pins filled in. Print them with
 * `stringifyJson`, which keeps every digit. Stop waiting for the user when `signal` aborts.
 *
 * It is never called for an operator's approval. A model's calls run side by side, so it may be
 * called again before it has returned. If it throws, nothing is decided and the error is thrown on.
 */
export type Confirm = (
  call: CallToConfirm,
  options: { signal?: AbortSignal },
) => Confirmation | Promise<Confirmation>;

export interface Confirmer {
  confirm: Confirm;
  approvals: Approvals;
}

function decisionOf(answer: Confirmation): Decision | undefined {
  const { approved, reason } =
    typeof answer === "object" && answer !== null
      ? answer
      : { approved: answer, reason: undefined };
  if (typeof approved !== "boolean") return undefined;
  const decision = approved ? "approve" : "deny";
  return typeof reason === "string" ? { decision, reason } : { decision };
}

/** Asks the user and records their answer. It is `decided` once the call is worth repeating. */
export async function putToUser(
  { confirm, approvals }: Confirmer,
  id: string,
  signal?: AbortSignal,
): Promise<"decided" | "declined" | "unanswered"> {
  const approval = await approvals.get(id, { signal });
  const { status, approver, tenantId, userId, arguments: args } = approval;
  if (status !== "pending" || approver !== "user" || !args) return "decided";

  const asking = Promise.resolve(confirm({ ...approval, arguments: args }, { signal }));
  const decision = decisionOf(await unlessAborted(asking, signal));
  if (!decision) return "unanswered";
  try {
    await approvals.decide(id, { ...decision, user: { tenantId, userId } }, { signal });
  } catch (error) {
    // While the user thought, it was decided, passed to an operator, or ended with its run.
    if (!isToolcribError(error, "conflict", "forbidden", "run_expired")) throw error;
  }
  return decision.decision === "deny" ? "declined" : "decided";
}
