import type { Approvals } from "./approvals.js";
import { askAhead, type Call, type CallOutcome, makeCall } from "./call.js";
import type { Confirm } from "./confirm.js";
import type { Askings, OnConnectionRequired } from "./connection-required.js";
import { copyToSend } from "./exact-copy.js";
import { pathSegment } from "./path-segment.js";
import { withPlainBounds } from "./schema-numbers.js";
import { send, type Transport } from "./transport.js";
import type {
  ApprovalRequired,
  Arguments,
  BriefTool,
  CallRequest,
  Definition,
  JsonSchema,
  ReadRequest,
  ResultPage,
  SearchReply,
  SearchRequest,
  StartedRun,
  Tool,
} from "./wire.js";

export interface SearchOptions extends Omit<SearchRequest, "query"> {
  signal?: AbortSignal;
}

export interface CallOptions extends Pick<CallRequest, "select" | "maxTokens"> {
  /**
   * Every call that may write gets a random key, which makes the client's retries safe. Give your
   * own, such as a job's id, to be safe across restarts of your process too.
   */
  idempotencyKey?: string;
  /** In place of the client's. A call that it has repeated keeps its key. */
  onConnectionRequired?: OnConnectionRequired;
  /** In place of the client's. On a yes the call is repeated once, with its key. */
  confirm?: Confirm;
  signal?: AbortSignal;
}

export type AskOptions = Omit<CallOptions, "select" | "maxTokens">;

export interface ReadOptions extends ReadRequest {
  signal?: AbortSignal;
}

export interface Run extends StartedRun {
  /** Finds the tools of this run that fit a task, said in plain words. An id gives that tool. */
  search(query: string, options?: SearchOptions): Promise<SearchReply>;
  /**
   * Takes a tool from a search, which pins the call to that version, or an entry of `more`, an id
   * or a name, which mean the version in this run's snapshot.
   *
   * A backend's own refusal is the outcome `tool_error`, and a call that waits for a decision is
   * `approval_required`. Anything else that goes wrong throws. `outcome_unknown` is also thrown if
   * the connection to Toolcrib is lost during a write and the retries do not settle what happened;
   * for 24 hours it is safe to repeat the call with the error's `idempotencyKey`.
   *
   * Give an integer beyond 2^53 as a bigint or an `ExactNumber`. A plain one has probably lost
   * digits, and throws `invalid_arguments`, as do `NaN` and the infinities. Quantities pass: a
   * number of up to 13 significant digits, such as 5e18, and any from 1e21.
   */
  call(
    tool: Tool | BriefTool | string,
    args?: Arguments,
    options?: CallOptions,
  ): Promise<CallOutcome>;
  /**
   * Raises the approval that a call needs of its user, and never makes the call. Gives the approval
   * if one waits for them. Only a `confirm` given here is called, and not the client's.
   */
  askUser(
    tool: Tool | BriefTool | string,
    args?: Arguments,
    options?: AskOptions,
  ): Promise<ApprovalRequired | undefined>;
  /** Whether the run `asksUser`, and its client has a key to relay the answer but no `confirm`. */
  lacksConfirm?(): boolean;
  /** Reads a result that this run was given `shortened` or `projected`. It calls no backend. */
  readResult(resultId: string, options?: ReadOptions): Promise<ResultPage>;
  /**
   * Starts a fresh run for the same request, to plan again after `tool_version_revoked` or
   * `run_expired`. No call is repeated, and the fresh run cannot read this one's results. A resumed
   * run cannot be renewed, and has no such method.
   */
  renew?(): Promise<RenewableRun>;
}

export interface RenewableRun extends Run {
  renew(): Promise<RenewableRun>;
}

export function isTool(definition: Definition | Tool): definition is Tool {
  return "digest" in definition;
}

const exactSchemas = new WeakMap<JsonSchema, JsonSchema>();

/** Programs pass `inputSchema` on to libraries that know no exact numbers. */
function forPrograms<One extends Definition>(definition: One): One {
  const inputSchema = withPlainBounds(definition.inputSchema);
  if (inputSchema === definition.inputSchema) return definition;
  exactSchemas.set(inputSchema, definition.inputSchema);
  return { ...definition, inputSchema };
}

/** The tool as the server sent it, for text that we write ourselves. */
export function withExactBounds(tool: Tool): Tool {
  return { ...tool, inputSchema: exactSchemas.get(tool.inputSchema) ?? tool.inputSchema };
}

/** What a client gives each of its runs. */
interface FromClient extends Pick<CallOptions, "onConnectionRequired" | "confirm"> {
  transport: Transport;
  approvals: Approvals;
  hasKey: boolean;
}

export function openRun(client: FromClient, started: StartedRun): Run {
  const { transport, approvals } = client;
  const base = `/api/v1/runs/${pathSegment(started.id)}`;
  const { token } = started;
  const askings: Askings = { sent: 0, bySource: new Map() };

  function callOf(tool: Tool | BriefTool | string, args: Arguments, options: CallOptions): Call {
    const { idempotencyKey, select, maxTokens, confirm } = options;
    const { onConnectionRequired: hook = client.onConnectionRequired } = options;
    const isNamed = typeof tool === "string";
    const isRead = !isNamed && tool.sideEffect === "read";
    const body = {
      tool: isNamed ? tool : tool.id,
      version: !isNamed && "version" in tool ? tool.version : undefined,
      // Copied, because an approval binds these values and `wait` sends them again later.
      arguments: copyToSend(args, "invalid_arguments"),
      idempotencyKey: idempotencyKey || (isRead ? undefined : crypto.randomUUID()),
      ...copyToSend({ select, maxTokens }, "invalid_request"),
    };
    const asker = hook && { hook, askings, runId: started.id, tool: body.tool };
    return { transport, base, token, body, asker, confirmer: confirm && { confirm, approvals } };
  }

  return {
    ...started,
    // A run may be resumed from its id and token alone.
    tools: started.tools?.map(forPrograms),

    async search(query, { signal, ...options } = {}) {
      const request = { path: `${base}/search`, token, body: { query, ...options }, signal };
      const reply = await send<SearchReply>(transport, request);
      return { ...reply, tools: reply.tools.map(forPrograms) };
    },

    call: async (tool, args = {}, { confirm = client.confirm, ...options } = {}) =>
      makeCall(callOf(tool, args, { ...options, confirm }), options.signal),

    askUser: async (tool, args = {}, options = {}) =>
      askAhead(callOf(tool, args, options), options.signal),

    lacksConfirm: () => started.asksUser === true && client.hasKey && !client.confirm,

    async readResult(resultId, { signal, ...options } = {}) {
      const path = `${base}/results/${pathSegment(resultId)}`;
      const body = copyToSend(options, "invalid_request");
      return send<ResultPage>(transport, { path, token, body, signal });
    },
  };
}
