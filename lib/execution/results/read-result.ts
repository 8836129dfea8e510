import { invalidField } from "@/lib/platform/errors";
import { limitReads } from "@/lib/runs/limit-rate";
import type { RunContext } from "@/lib/runs/run-context";
import { inStage } from "@/lib/traces/record";
import { authorizeNow } from "../authorize-now";
import type { ReadRequest, ResultPage } from "../call-request";
import { refuseIfEnded, resolveInSnapshot } from "../select-call";
import { budgetOf, readerOf } from "./fit-answer";
import { fit, refuseIfBacklogged } from "./fit-thread";
import { findResult, loadResult } from "./kept-results";
import { bytesSent, tokensIn, toResult } from "./packed";

/** Gives more of a result that this run keeps, to a user who could still make the call. */
export function readResult(ctx: RunContext, request: ReadRequest): Promise<ResultPage> {
  const { resultId, select, offset = 0 } = request;
  return inStage(ctx, "authorize", async (event) => {
    event.detail = { attempted: "read" };
    await limitReads(ctx);
    refuseIfBacklogged(ctx);
    const kept = await findResult(ctx, resultId);
    const version = resolveInSnapshot(ctx, { tool: kept.toolId }, event);
    event.version = version.number;
    event.detail.resultId = resultId;
    refuseIfEnded(ctx, version, "authorize");
    await authorizeNow(ctx, { version, arguments: kept.arguments });

    const asked = {
      select,
      offset,
      maxTokens: budgetOf(ctx, request),
      reader: readerOf(ctx, resultId, request),
    };
    const page = await fit(ctx, kept.bytes, async () => ({
      ...asked,
      compressed: await loadResult(ctx, kept),
    }));
    if ("problem" in page) throw invalidField(page.field, page.problem);
    event.outcome = "result_read";
    event.detail.sentTokens = tokensIn(bytesSent(page));
    if (select) event.detail.projectedBy = "call";
    return { result: toResult(page), nextOffset: page.nextOffset };
  });
}
