import { type ChatAnswer, complete, gateEndpoint } from "@/lib/platform/chat-model";
import type { Platform } from "@/lib/platform/platform";

export interface Question {
  system: string;
  user: string;
  tools: { name: string; description: string; parameters: object }[];
}

export type ModelAnswer = Pick<ChatAnswer, "text" | "calls">;

export interface Model {
  name: string;
  /** Resolves to a sentence if the endpoint gave no answer, which says nothing about the model. */
  ask(question: Question): Promise<ModelAnswer | string>;
}

/** After this many in a row, the remaining cases do not each wait for an endpoint that is gone. */
const MAX_FAILURES = 3;

function bodyOf({ system, user, tools }: Question): object {
  return {
    temperature: 0,
    messages: [
      { role: "system", content: system },
      { role: "user", content: user },
    ],
    tools: tools.map((tool) => ({ type: "function", function: tool })),
  };
}

/** The configured Chat Completions model, for one run of the gate. */
export function openModel(ctx: Platform): Model | undefined {
  const endpoint = gateEndpoint(ctx.config);
  if (!endpoint) return undefined;
  let failures: string[] = [];
  return {
    name: endpoint.model,
    async ask(question) {
      const given = failures[MAX_FAILURES - 1];
      if (given) return given;
      const answer = await complete(ctx, endpoint, bodyOf(question), { retries: 2 });
      if ("text" in answer) {
        failures = [];
        return answer;
      }
      const failure = `The model's endpoint gave no answer: ${answer.reason}.`;
      failures.push(failure);
      return failure;
    },
  };
}
