import type { Pending } from "./call.js";
import type { Confirm } from "./confirm.js";
import type { OnConnectionRequired } from "./connection-required.js";
import { isTool, type Run } from "./run.js";
import type { BriefTool, Tool } from "./wire.js";

export interface ToolboxOptions {
  /** Asks the user about a call that is theirs to approve, in place of the client's. */
  confirm?: Confirm;
  /** How long a call waits for a decision before the model hears that it is pending. Default 0. */
  approvalTimeoutMs?: number;
  /** Told when a call is left waiting for approval, so that you can let the user know. */
  onApprovalRequired?(pending: Pending): unknown;
  /** Told when the user must connect to a source, so that you can show the link yourself. */
  onConnectionRequired?: OnConnectionRequired;
  /**
   * The `found()` of the adapter that served this conversation's earlier turns, since its history
   * refers to those tools. A new adapter reads only the results of its own run.
   */
  found?: Tool[];
}

/** What a toolbox remembers between a model's turns. */
export interface Conversation {
  options: ToolboxOptions;
  /** The provider's own tool search can show, and let a model call, only whole definitions. */
  nativeSearch: boolean;
  run: Run;
  /** Each run that has been replaced, or is being replaced. */
  renewals: Map<Run, Promise<void>>;
  /** By id, in the version that the model was shown last. */
  found: Map<string, Tool>;
  /** By id, the tools that a search listed without their schemas, and the run that did so last. */
  briefs: Map<string, { tool: BriefTool; run: Run }>;
  /** By result id, the run that keeps it. No other can read it. */
  keepers: Map<string, Run>;
  /** Calls that may have been carried out. Repeated under their old key, they cannot run twice. */
  unsettledKeys: Map<string, string | undefined>;
}

export function startConversation(
  run: Run,
  options: ToolboxOptions,
  nativeSearch: boolean,
): Conversation {
  const found = new Map(options.found?.map((tool) => [tool.id, tool]));
  return {
    options,
    nativeSearch,
    run,
    renewals: new Map(),
    found,
    briefs: new Map(),
    keepers: new Map(),
    unsettledKeys: new Map(),
  };
}

/** The version of a tool that the model knows, if it has been shown one. */
export function shownAs({ run, found }: Conversation, idOrName: string): Tool | undefined {
  const shown = [...run.tools.filter(isTool), ...found.values()];
  return shown.find(({ id, name }) => id === idOrName || name === idOrName);
}

/** A tool that a search of the run in use has listed in `more`. */
export function listedAs({ run, briefs }: Conversation, idOrName: string): BriefTool | undefined {
  // `more` gives no names, but a model that has seen others may make one from the id.
  const listed = briefs.get(idOrName) ?? briefs.get(idOrName.replace("__", "."));
  return listed?.run === run ? listed.tool : undefined;
}

/** Replaces a run that can be renewed. Calls that fail side by side share one fresh run. */
export async function renew(conversation: Conversation, stale: Run): Promise<boolean> {
  const { renewals } = conversation;
  const renewal =
    renewals.get(stale) ??
    stale.renew?.().then(
      (fresh) => {
        conversation.run = fresh;
      },
      (error: unknown) => {
        renewals.delete(stale);
        throw error;
      },
    );
  if (!renewal) return false;
  renewals.set(stale, renewal);
  await renewal;
  return true;
}
