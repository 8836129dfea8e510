import { type Answer, errorAnswer, outcomeAnswer } from "./answer.js";
import type { CallOutcome } from "./call.js";
import { type Conversation, listedAs, renew, shownAs } from "./conversation.js";
import { isToolcribError, type ToolcribError } from "./errors.js";
import { isJsonObject } from "./json.js";
import { type CallOptions, withExactBounds } from "./run.js";
import type { Arguments, BriefTool, Tool } from "./wire.js";

type Callable = Tool | BriefTool | string;

/** A model's call to a tool of the catalog, whether by its name or through `execute_tool`. */
export interface CatalogCall {
  idOrName: string;
  args: Arguments;
  options: CallOptions;
}

/** Raises the approval that the call needs of its user, if any, without making the call. */
export async function waitsForUser(
  conversation: Conversation,
  { idOrName, args, options }: CatalogCall,
): Promise<boolean> {
  const tool = shownAs(conversation, idOrName) ?? listedAs(conversation, idOrName);
  if (!tool && conversation.renewals.size > 0) return false;
  const { onConnectionRequired } = conversation.options;
  const asked = { ...options, onConnectionRequired };
  return (await conversation.run.askUser(tool ?? idOrName, args, asked)) !== undefined;
}

/** The call is pinned to the version that the model was shown, so its arguments meet no other. */
export async function answerCall(
  conversation: Conversation,
  { idOrName, args, options }: CatalogCall,
): Promise<Answer> {
  const asked = conversation.run;
  const shown = shownAs(conversation, idOrName);
  const listed = listedAs(conversation, shown?.id ?? idOrName);
  const tool = shown ?? listed;
  // With no version to pin, the arguments may have been written for one that an old run had.
  if (!tool && conversation.renewals.size > 0) {
    const message = "Search for this tool, and call it with the schema that the search returns.";
    return errorAnswer({ code: "tool_not_found", message, retryable: false });
  }
  try {
    const outcome = await callAtMostOnce(conversation, tool ?? idOrName, args, options);
    const kept = outcome.status !== "approval_required" && (outcome.shortened ?? outcome.projected);
    if (kept) conversation.keepers.set(kept.resultId, asked);
    return outcomeAnswer(outcome);
  } catch (error) {
    // The same words would only list it in `more` again.
    if (isToolcribError(error, "tool_not_found") && shown && listed) {
      const message = `This tool has changed since you saw its schema. Search for its id, ${listed.id}, and write the arguments anew.`;
      return errorAnswer({ ...error.toJSON(), message });
    }
    if (!isToolcribError(error, "tool_version_revoked", "run_expired")) throw error;
    if (!(await renew(conversation, asked))) throw error;
    return planAgain(conversation, error, idOrName);
  }
}

async function callAtMostOnce(
  { run, unsettledKeys, options }: Conversation,
  tool: Callable,
  args: Arguments,
  { idempotencyKey, ...asked }: CallOptions,
): Promise<CallOutcome> {
  const signature = signatureOf(tool, args);
  try {
    const key = unsettledKeys.get(signature) ?? idempotencyKey;
    const { onConnectionRequired } = options;
    let outcome = await run.call(tool, args, {
      ...asked,
      idempotencyKey: key,
      onConnectionRequired,
      confirm: asked.confirm ?? options.confirm,
    });
    if (outcome.status === "approval_required") {
      await options.onApprovalRequired?.(outcome);
      const timeoutMs = options.approvalTimeoutMs;
      if (timeoutMs) outcome = await outcome.wait({ timeoutMs, signal: asked.signal });
    }
    if (outcome.status !== "approval_required") unsettledKeys.delete(signature);
    return outcome;
  } catch (error) {
    if (isToolcribError(error, "outcome_unknown"))
      unsettledKeys.set(signature, error.idempotencyKey);
    throw error;
  }
}

/** A search leaves direct tools out, so the definition of one has to come with the error. */
function planAgain(conversation: Conversation, error: ToolcribError, idOrName: string): Answer {
  const tool = shownAs(conversation, idOrName);
  const isDirect = tool !== undefined && conversation.run.tools.includes(tool);
  const next = isDirect
    ? "Write the arguments anew for the definition in details.tool."
    : "Search again, and use the schema that you get.";
  return errorAnswer({
    ...error.toJSON(),
    message: `This call was not made, and a fresh run has started. ${next}`,
    details: isDirect ? { ...error.details, tool: withExactBounds(tool) } : error.details,
  });
}

/** The same for the same call, in whatever order a model writes the keys, and quoted or not. */
function signatureOf(tool: Callable, args: Arguments): string {
  return JSON.stringify([typeof tool === "string" ? tool : tool.id, args], (_key, value) => {
    if (["number", "bigint", "boolean"].includes(typeof value)) return String(value);
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}
