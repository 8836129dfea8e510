import {
  type CallOutcome,
  type CallRequest,
  readAskedBy,
  readResultSchema,
} from "@/lib/execution/call-request";
import { callTool } from "@/lib/execution/call-tool";
import { readResult } from "@/lib/execution/results/read-result";
import { newId } from "@/lib/platform/ids";
import { READ_RESULT } from "@/lib/runs/meta-tools";
import { noteCall } from "@/lib/traces/calls/log-call";
import { parseRepaired } from "./parse";
import type { ApiContext } from "./route";
import { enterRunNamed } from "./run-operations";

/** A program that knows nothing of kept results passes on what its model gives to `execute_tool`. */
export async function callOrRead(
  ctx: ApiContext,
  runId: string,
  call: CallRequest,
): Promise<CallOutcome> {
  if (call.tool !== READ_RESULT.name) return callTool(await enterRunNamed(ctx, runId, call), call);
  noteCall(ctx, { dropped: true });
  const asked = parseRepaired(readResultSchema, readAskedBy(call)).value;
  const { result } = await readResult(await enterRunNamed(ctx, runId, asked), asked);
  return { status: "ok", callId: newId("call"), result };
}
