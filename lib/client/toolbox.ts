import { type Answer, errorAnswer, malformed } from "./answer.js";
import { answerCall, type CatalogCall, waitsForUser } from "./answer-call.js";
import { answerRead } from "./answer-read.js";
import { answerSearch } from "./answer-search.js";
import {
  type Conversation,
  shownAs,
  startConversation,
  type ToolboxOptions,
} from "./conversation.js";
import { isToolcribError } from "./errors.js";
import { refuseRounded } from "./exact-copy.js";
import { isJsonObject, stringifyJson } from "./json.js";
import { spelledBy } from "./json-values.js";
import { toPortableSchema } from "./provider-schema.js";
import { type CallOptions, isTool, type Run, withExactBounds } from "./run.js";
import type { Arguments, CallRequest, Definition, Tool } from "./wire.js";

export type { ToolboxOptions };

export const SEARCH_TOOLS = "search_tools";
const EXECUTE_TOOL = "execute_tool";
const READ_RESULT = "read_result";

export interface ToolCall {
  name: string;
  /** The arguments or, better, their JSON text, in which a long number is still whole. */
  input: unknown;
  /** For a framework whose definitions are fixed at the start: the one that the model was given. */
  definition?: Definition;
  signal?: AbortSignal;
}

/** The part of an adapter that is the same for every provider. One serves one conversation. */
export interface Toolbox {
  /** The run in use: the one given, until it expires or a tool of it is revoked. */
  run(): Run;
  /** Every tool that a search has found, in the version found last. */
  found(): Tool[];
  /** Failures that a model can act on are answers. A refused key or token, or an abort, throws. */
  answer(call: ToolCall): Promise<Answer>;
}

/** A call whose user the framework has asked. The key holds unless the model gave its own. */
interface AdapterCall extends ToolCall, Pick<CallOptions, "confirm" | "idempotencyKey"> {}

/** For an adapter, which may answer a provider's own tool search. */
export interface AdapterToolbox extends Toolbox {
  /** What the model is given before any search. */
  upfront(): Definition[];
  answer(call: AdapterCall): Promise<Answer>;
  /** Whether the call waits for its user. It is not made, and a refusal throws. */
  askUser(call: AdapterCall): Promise<boolean>;
}

/**
 * For a framework that has no adapter: give the model `run().tools`, and pass its calls to
 * `answer`. Every adapter is built on this, and so behaves alike:
 *
 * When the run expires or a version is revoked, a fresh run starts and the model is told to plan
 * again. A call is pinned to the version that the model was shown, so old arguments never reach a
 * new schema. One that is repeated after `outcome_unknown` goes under its first key, and is not
 * sent again. A shortened result is read from the run that made it, until that run ends.
 *
 * An answer's text ends with any structured content that it does not already say, any warning, and
 * a note on more pages or a `Location`.
 */
export function createToolbox(run: Run, options: ToolboxOptions = {}): Toolbox {
  const { upfront: _upfront, askUser: _askUser, ...toolbox } = adapterToolbox(run, options, false);
  return toolbox;
}

export function adapterToolbox(
  run: Run,
  options: ToolboxOptions,
  nativeSearch = false,
): AdapterToolbox {
  const conversation = startConversation(run, options, nativeSearch);
  return {
    run: () => conversation.run,
    found: () => [...conversation.found.values()],
    upfront: () => (nativeSearch ? forNativeSearch(conversation) : conversation.run.tools),
    async askUser(call) {
      const step = route(conversation, call);
      return typeof step !== "function" && waitsForUser(conversation, step);
    },
    answer: (call) =>
      take(conversation, call).catch((error: unknown) => {
        if (!isToolcribError(error) || ["unauthenticated", "forbidden"].includes(error.code))
          throw error;
        return errorAnswer(error.toJSON());
      }),
  };
}

/** With a provider's own tool search, what is found is called by name and not through a meta-tool. */
function forNativeSearch({ run, keepers }: Conversation): Definition[] {
  const description =
    "Find more tools. Say in plain words what you want to do, in the tools' language (usually English); the best matches are loaded, and you can then call them by name.";
  // In a run that does not list read_result, a result's note sends the model to execute_tool.
  const readsByExecuting = keepers.size > 0 && !run.tools.some(({ name }) => name === READ_RESULT);
  return run.tools
    .filter(({ name }) => name !== EXECUTE_TOOL || readsByExecuting)
    .map((one) => (one.name === SEARCH_TOOLS ? { ...one, description } : one));
}

/** A call to a tool of the catalog, or else how to answer. */
type Step = CatalogCall | (() => Answer | Promise<Answer>);

async function take(conversation: Conversation, call: AdapterCall): Promise<Answer> {
  const step = route(conversation, call);
  return typeof step === "function" ? step() : answerCall(conversation, step);
}

function route(conversation: Conversation, call: AdapterCall): Step {
  const { name, definition, signal, confirm, idempotencyKey } = call;
  const input = objectOf(call.input);
  if (!input) return () => malformed("The arguments must be a JSON object.");
  if (name === SEARCH_TOOLS) return () => answerSearch(conversation, input, signal);
  if (name === READ_RESULT) return () => answerRead(conversation, input, signal);
  if (name === EXECUTE_TOOL) return execute(conversation, input, call);

  const tool = shownAs(conversation, name);
  if (tool && definition && isTool(definition) && definition.digest !== tool.digest) {
    const message = `This tool is now as in details.tool. Call it through ${EXECUTE_TOOL}.`;
    const details = { tool: withExactBounds(tool) };
    return () => errorAnswer({ code: "tool_version_revoked", message, retryable: false, details });
  }
  if (typeof call.input !== "string") refuseRounded(input);
  const args = tool ? toPortableSchema(tool.inputSchema).restore(input) : input;
  return { idOrName: name, args, options: { signal, confirm, idempotencyKey } };
}

function execute(conversation: Conversation, input: Arguments, call: AdapterCall): Step {
  const args = objectOf(input.arguments);
  if (typeof input.tool !== "string" || !args) {
    return () => malformed("Give `tool`, an id or name, and `arguments`, a JSON object.");
  }
  // The server repairs and checks both, and takes a null as left out.
  const { select, maxTokens } = input as Partial<CallRequest>;
  const { signal, confirm } = call;
  if (input.tool === READ_RESULT) {
    const fitting = { select: args.select ?? select, maxTokens: args.maxTokens ?? maxTokens };
    return () => answerRead(conversation, { ...args, ...fitting }, signal);
  }
  const key = input.idempotencyKey ?? undefined;
  if (typeof call.input !== "string") {
    refuseRounded({ idempotencyKey: key });
    if (typeof input.arguments !== "string") refuseRounded(args);
  }
  // Were a key that is no string dropped, a repeated write would be made twice.
  const own = key === undefined || typeof key === "string" ? key : stringifyJson(key);
  const idempotencyKey = own || call.idempotencyKey;

  // A search shows the real names, but a direct tool has been shown with aliases.
  const tool = shownAs(conversation, input.tool);
  const isDirect = tool !== undefined && conversation.run.tools.includes(tool);
  const named = isDirect ? toPortableSchema(tool.inputSchema).restore(args) : args;
  const options = { idempotencyKey, select, maxTokens, signal, confirm };
  return { idOrName: input.tool, args: named, options };
}

function objectOf(input: unknown): Arguments | undefined {
  const value = typeof input === "string" ? spelledBy(input.trim() || "{}") : (input ?? {});
  return isJsonObject(value) ? value : undefined;
}
