// Imports here end in `.js` so that the published declarations resolve under `nodenext` too.
// Files that the server shares import values from `.ts`, because Next's bundlers find no `.js`.

export type { Answer, Image } from "./answer.js";
export type { Approvals } from "./approvals.js";
export {
  type CallContext,
  type ContextCarrier,
  type VerifyOptions,
  verifyContext,
} from "./backend.js";
export type { CallOutcome, Pending, WaitOptions } from "./call.js";
export { type Client, type ClientOptions, createClient } from "./client.js";
export type { CallToConfirm, Confirm, Confirmation } from "./confirm.js";
export type { ConnectionRequired, OnConnectionRequired } from "./connection-required.js";
export type { Connections } from "./connections.js";
export { type ErrorCode, isToolcribError, ToolcribError } from "./errors.js";
export { ExactNumber, isExactNumber, parseJson, stringifyJson } from "./json.js";
export type {
  AskOptions,
  CallOptions,
  ReadOptions,
  RenewableRun,
  Run,
  SearchOptions,
} from "./run.js";
export { createToolbox, type Toolbox, type ToolboxOptions, type ToolCall } from "./toolbox.js";
export type * from "./wire.js";
export type * from "./wire-approvals.js";
