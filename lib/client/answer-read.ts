import { type Answer, errorAnswer, malformed, resultAnswer } from "./answer.js";
import { type Conversation, renew } from "./conversation.js";
import { isToolcribError } from "./errors.js";
import type { Arguments, ReadRequest } from "./wire.js";

/** A result is read from the run that keeps it, even if a fresh one has since taken over. */
export async function answerRead(
  conversation: Conversation,
  input: Arguments,
  signal?: AbortSignal,
): Promise<Answer> {
  const { resultId } = input;
  if (typeof resultId !== "string" || !/^\w+$/.test(resultId)) {
    return malformed("Give `resultId`, as in the note that ends the result.");
  }
  // The server repairs and checks these, and takes a null as left out.
  const { select, offset, maxTokens } = input as ReadRequest;
  const keeper = conversation.keepers.get(resultId) ?? conversation.run;
  try {
    const { result } = await keeper.readResult(resultId, { select, offset, maxTokens, signal });
    return resultAnswer({ status: "ok", result });
  } catch (error) {
    if (!isToolcribError(error, "tool_version_revoked", "run_expired")) throw error;
    if (!(await renew(conversation, keeper))) throw error;
    const message =
      "This result can no longer be read, and a fresh run has started. " +
      "Search again to repeat a read, but do not repeat a write to see its answer.";
    return errorAnswer({ ...error.toJSON(), message });
  }
}
