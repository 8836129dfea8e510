import { isJsonObject, stringifyJson } from "@/lib/platform/json";
import { USER_AGENT } from "@/lib/platform/user-agent";
import type { RunContext } from "@/lib/runs/run-context";
import type { SelectedCall } from "./select-call";

const TIMEOUT_MS = 3000;

/** The product's own decision, as an OpenID AuthZEN access evaluation. */
export async function askProduct(
  ctx: RunContext,
  endpoint: string,
  { version, arguments: args }: SelectedCall,
): Promise<"permit" | "deny" | "no_answer"> {
  const { principal, environment, workflow, stage, context } = ctx.subject;
  const { userId, ...properties } = principal;
  const token = ctx.config.TOOLCRIB_AUTHZEN_TOKEN;
  try {
    const response = await fetch(endpoint, {
      method: "POST",
      redirect: "error",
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
        context: { run: ctx.run.id, agent: ctx.run.agent, environment, workflow, stage, context },
      }),
    });
    const answer: unknown = await response.json();
    if (response.status !== 200 || !isJsonObject(answer)) return "no_answer";
    return answer.decision === true ? "permit" : "deny";
  } catch {
    return "no_answer";
  }
}
