import { jsonSchema, type ModelMessage, type Tool as SdkTool } from "ai";
import { approvalOf, responsesIn } from "./ai-sdk-approvals.js";
import { type Answer, plainText } from "./answer.js";
import type { Confirmation } from "./confirm.js";
import { isToolcribError } from "./errors.js";
import { toProviderSchema } from "./provider-schema.js";
import type { Run } from "./run.js";
import { type AdapterToolbox, adapterToolbox, type ToolboxOptions } from "./toolbox.js";
import type { Definition } from "./wire.js";

export type AiSdkTools = Record<string, SdkTool<unknown, Answer>>;

export interface AiSdkOptions extends ToolboxOptions {
  /**
   * A call that is its user's to approve ends the step with a `tool-approval-request`, which your
   * page answers with `addToolApprovalResponse`. By default it does so in a run that `asksUser`, if
   * the client has a key and nobody gave `confirm`, `onApprovalRequired` or `approvalTimeoutMs`.
   * Each call then costs one more request, which asks whether it needs its user.
   *
   * A yes counts for that call and input alone, and messages that are posted again within 24 hours
   * replay its result. It may reach any process. In a fresh run, the first run's approval stays
   * pending until it expires; `resumeRun` avoids that. For a no, see `recordDenials`.
   *
   * The SDK shows the model's input, before repairs and pins, where `confirm` shows the recorded
   * call. Messages come from the browser, so a user can write a yes for any call of their own,
   * unless the SDK has an `experimental_toolApprovalSecret`.
   */
  needsApproval?: boolean;
}

function sdkAsks(run: Run, options: AiSdkOptions): boolean {
  const { needsApproval, confirm, onApprovalRequired, approvalTimeoutMs } = options;
  if (needsApproval && confirm) {
    throw new TypeError("Give `needsApproval` or `confirm`, not both: each asks the user.");
  }
  const hasOwnWay = Boolean(confirm || onApprovalRequired || approvalTimeoutMs);
  return needsApproval ?? (!hasOwnWay && run.lacksConfirm?.() === true);
}

function unlessRefused(error: unknown): false {
  if (isToolcribError(error)) return false;
  throw error;
}

/** Has the SDK ask the user, in place of any `confirm`. */
function approvalFlow(
  toolbox: AdapterToolbox,
  definition: Definition,
): Pick<SdkTool<unknown, Answer>, "needsApproval" | "execute"> {
  const { name } = definition;
  return {
    // The SDK asks again about a call that was approved, and denies it on a no. A call that is
    // refused here goes on to `execute`, which tells the model why and can approve nothing.
    needsApproval: async (input, { toolCallId, messages }) =>
      approvalOf(messages, { toolCallId, toolName: name, input }) !== undefined ||
      toolbox.askUser({ name, input, definition }).catch(unlessRefused),

    execute(input, { toolCallId, messages = [], abortSignal: signal }) {
      const approval = approvalOf(messages, { toolCallId, toolName: name, input });
      // One yes is one key, so messages that are posted twice make the call once.
      const idempotencyKey = approval && `ai-sdk:${approval.approvalId}:${toolCallId}`;
      const confirm = (): Confirmation => approval;
      return toolbox.answer({ name, input, definition, signal, confirm, idempotencyKey });
    },
  };
}

/**
 * Records the denials that `messages` end with, of which the SDK tells no tool. Without this they
 * are not sent either, but their approvals wait until the run ends.
 */
export async function recordDenials(
  run: Run,
  messages: ModelMessage[],
  options: Pick<ToolboxOptions, "found"> = {},
): Promise<void> {
  const toolbox = adapterToolbox(run, options);
  for (const { call, response } of responsesIn(messages)) {
    const definition = run.tools.find(({ name }) => name === call.toolName);
    if (response.approved !== false || !definition) continue;
    const asked = { name: call.toolName, input: call.input, definition, confirm: () => response };
    await toolbox.askUser(asked).catch((error: unknown) => {
      const isOver = isToolcribError(
        error,
        "approval_denied",
        "run_expired",
        "not_authorized",
        "tool_version_revoked",
        "connection_required",
      );
      if (!isOver) throw error;
    });
  }
}

/**
 * The meta-tools and the agent's direct tools, for `generateText`, `streamText` or an agent.
 * Schemas are put in a form that the provider takes, with `page[size]` offered as `page_size_`;
 * each call is still checked against the real one. See `createToolbox` for what every adapter does.
 */
export function aiSdkTools(run: Run, options: AiSdkOptions = {}): AiSdkTools {
  const asks = sdkAsks(run, options);
  const toolbox = adapterToolbox(run, options);
  const tools: AiSdkTools = {};
  for (const definition of run.tools) {
    const { name, description, inputSchema } = definition;
    tools[name] = {
      description,
      inputSchema: jsonSchema(toProviderSchema(inputSchema).schema),
      strict: false,
      execute: (input, { abortSignal }) =>
        toolbox.answer({ name, input, definition, signal: abortSignal }),
      ...(asks && approvalFlow(toolbox, definition)),
      toModelOutput({ output }) {
        const { isError, text, images } = output;
        if (isError) return { type: "error-text", value: plainText(output) };
        if (images.length === 0) return { type: "text", value: text };
        const pictures = images.map((image) => ({ type: "image-data" as const, ...image }));
        return { type: "content", value: [{ type: "text", text }, ...pictures] };
      },
    };
  }
  return tools;
}
