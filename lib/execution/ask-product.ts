import { stringifyJson } from "@/lib/platform/json";
import { USER_AGENT } from "@/lib/platform/user-agent";
import type { RunContext } from "@/lib/runs/run-context";
import { trialOf } from "./context-token";
import type { SelectedCall } from "./select-call";

const TIMEOUT_MS = 3000;

/** `reason` is in our own words: the product's may quote the arguments. */
export type ProductAnswer = { decision: "permit" | "deny" | "no_answer"; reason?: string };

function noAnswer(what: string): ProductAnswer {
  return { decision: "no_answer", reason: `the authorization service ${what}` };
}

function answerOf(status: number, text: string): ProductAnswer {
  if (status !== 200) return noAnswer(`answered with HTTP ${status}`);
  const decision = decisionIn(text);
  if (typeof decision !== "boolean") return noAnswer('sent no "decision" of true or false');
  return { decision: decision ? "permit" : "deny" };
}

function decisionIn(text: string): unknown {
  try {
    return JSON.parse(text).decision;
  } catch {
    return undefined;
  }
}

/**
 * The product's own decision, as an OpenID AuthZEN access evaluation. Nothing of its reply is kept
 * but the decision; `X-Request-ID` is how an operator finds the request in the product's log.
 */
export async function askProduct(
  ctx: RunContext,
  endpoint: string,
  { version, arguments: args }: Pick<SelectedCall, "version" | "arguments">,
): Promise<ProductAnswer> {
  const { principal, environment, workflow, stage, context } = ctx.subject;
  const { userId, ...properties } = principal;
  const token = ctx.config.TOOLCRIB_AUTHZEN_TOKEN;
  try {
    const response = await fetch(endpoint, {
      method: "POST",
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
      headers: {
        "content-type": "application/json",
        "user-agent": USER_AGENT,
        "x-request-id": ctx.requestId,
        ...(token && { authorization: `Bearer ${token}` }),
      },
      body: stringifyJson({
        subject: { type: "user", id: userId, properties },
        action: { name: "call", properties: { arguments: args } },
        resource: {
          type: "tool",
          id: version.tool.id,
          properties: { version: version.number, sideEffect: version.sideEffect },
        },
        context: {
          run: ctx.run.id,
          agent: ctx.run.agent,
          environment,
          workflow,
          stage,
          context,
          ...trialOf(ctx.run),
        },
      }),
    });
    return answerOf(response.status, await response.text());
  } catch (error) {
    return noAnswer(
      (error as Error).name === "TimeoutError"
        ? `did not answer within ${TIMEOUT_MS / 1000} seconds`
        : "could not be reached, or hung up",
    );
  }
}
