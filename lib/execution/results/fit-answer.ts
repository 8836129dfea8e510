import type { ToolDefinition } from "@/lib/catalog/definition";
import { loggable } from "@/lib/platform/errors";
import { newId } from "@/lib/platform/ids";
import { charged } from "@/lib/platform/turns";
import type { RunContext } from "@/lib/runs/run-context";
import { hasBudget, limitsOf } from "@/lib/runs/run-limits";
import type { ToolResult } from "@/lib/sources/backend";
import type { FittingDetail } from "@/lib/traces/event";
import type { Answer, CallRequest } from "../call-request";
import type { SelectedCall } from "../select-call";
import { fit } from "./fit-thread";
import { keepResult } from "./kept-results";
import type { Reader } from "./notes";
import { bytesOf, bytesSent, pack, tokensIn, toResult } from "./packed";

/** How a call's result is to be made smaller. */
export interface Fitting {
  select?: string;
  selectedBy: "call" | "overlay";
  maxTokens?: number;
  /** The call's own. */
  asked: Pick<CallRequest, "maxTokens">;
}

export function budgetOf(
  { run }: RunContext,
  { maxTokens }: Pick<CallRequest, "maxTokens">,
): number | undefined {
  return maxTokens ?? limitsOf(run)?.result_tokens;
}

export function readerOf(
  { run }: RunContext,
  resultId: string,
  { maxTokens }: Fitting["asked"],
): Reader {
  return { resultId, isListed: hasBudget(run), maxTokens };
}

/** The release gate judges what the backend answered, and so gets it whole. */
export function fittingOf(
  ctx: RunContext,
  { overlay }: ToolDefinition,
  request: CallRequest,
): Fitting | undefined {
  const [select, maxTokens] = [request.select ?? overlay?.select, budgetOf(ctx, request)];
  if (ctx.run.kind === "eval" || (select ?? maxTokens) === undefined) return undefined;
  return { select, selectedBy: request.select ? "call" : "overlay", maxTokens, asked: request };
}

/** Structured content is counted only where no text says it. */
function tokensOfWhole({ content, structuredContent }: ToolResult): number {
  const packed = pack({ content, ...(content.length === 0 && { structuredContent }) });
  return tokensIn(bytesOf([...packed.content, packed.structured ?? ""]));
}

async function makeSmaller(
  ctx: RunContext,
  call: SelectedCall,
  { selectedBy, maxTokens, asked, ...fitting }: Fitting,
  answer: Answer,
  detail: FittingDetail,
): Promise<Answer> {
  // A model must see why a call failed.
  const select = answer.status === "ok" ? fitting.select : undefined;
  const result = charged(ctx, () => pack(answer.result as ToolResult));
  const bytes = bytesOf(result.content);
  const isShort = tokensIn(bytes) <= (maxTokens ?? Number.POSITIVE_INFINITY);
  if (isShort && select === undefined && result.structured === undefined) return answer;

  const resultId = newId("res");
  const keepsWhole = selectedBy === "overlay" || call.version.sideEffect !== "read";
  const job = { result, select, maxTokens, keepsWhole, reader: readerOf(ctx, resultId, asked) };
  const size = bytes + (result.structured?.length ?? 0);
  const { kept, totalTokens, wholeTokens, isProjected, ...sent } = await fit(ctx, size, () => job);
  if (kept) {
    const facts = { id: resultId, toolId: call.version.tool.id, arguments: call.arguments };
    await keepResult(ctx, { ...facts, bytes: kept.bytes }, kept.compressed);
    detail.resultId = resultId;
  }
  Object.assign(detail, { resultTokens: wholeTokens, sentTokens: tokensIn(bytesSent(sent)) });
  if (isProjected) detail.projectedBy = selectedBy;
  if (totalTokens) detail.shortened = true;
  return {
    ...answer,
    result: toResult(sent),
    ...(totalTokens && { shortened: { resultId, totalTokens } }),
    ...(kept && isProjected && { projected: { resultId } }),
  };
}

/**
 * The answer as its caller gets it, with what the trace says of it in `detail`. The backend has acted,
 * so an answer that cannot be fitted or kept is sent whole.
 */
export async function fitAnswer(
  ctx: RunContext,
  call: SelectedCall,
  answered: Answer,
  detail: FittingDetail,
): Promise<Answer> {
  const { fitting, warning } = call;
  const answer = warning ? { ...answered, warning } : answered;
  detail.resultTokens = charged(ctx, () => tokensOfWhole(answer.result as ToolResult));
  detail.sentTokens = detail.resultTokens;
  if (!fitting) return answer;
  return makeSmaller(ctx, call, fitting, answer, detail).catch((error: unknown) => {
    ctx.log.error({ ...loggable(error), callId: answer.callId }, "a result could not be fitted");
    const { content } = toResult({
      content: [],
      note: "This result could not be projected or shortened, and is whole.",
    });
    return {
      ...answer,
      result: { ...answer.result, content: [...answer.result.content, ...content] },
    };
  });
}
