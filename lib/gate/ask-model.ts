import { Agent, type Dispatcher, RetryAgent, request } from "undici";
import { z } from "zod";
import { messageOf } from "@/lib/platform/errors";
import { stringifyJson } from "@/lib/platform/json";
import { describeNetworkError } from "@/lib/platform/network-error";
import type { Platform } from "@/lib/platform/platform";
import { clipped } from "./mismatch";
import { gateState } from "./state";

export interface Question {
  system: string;
  user: string;
  tools: { name: string; description: string; parameters: object }[];
}

export interface ModelAnswer {
  text: string;
  /** `arguments` is JSON text, or whatever the model wrote in its place. */
  calls: { name: string; arguments: string }[];
}

export interface Model {
  name: string;
  /** Resolves to a sentence if the endpoint gave no answer, which says nothing about the model. */
  ask(question: Question): Promise<ModelAnswer | string>;
}

/** After this many in a row, the remaining cases do not each wait for an endpoint that is gone. */
const MAX_FAILURES = 3;

const callSchema = z.object({ function: z.object({ name: z.string(), arguments: z.string() }) });
const choiceSchema = z.object({
  message: z.object({ content: z.string().nullish(), tool_calls: z.array(callSchema).nullish() }),
});
const completionSchema = z.object({ choices: z.tuple([choiceSchema], z.unknown()) });

function dispatcherOf(ctx: Platform): Dispatcher {
  const state = gateState(ctx);
  if (state.modelDispatcher) return state.modelDispatcher;
  const agent = new RetryAgent(new Agent(), {
    methods: ["POST"],
    maxRetries: 2,
    throwOnError: false,
  });
  ctx.onClose(() => agent.destroy());
  state.modelDispatcher = agent;
  return agent;
}

async function complete(ctx: Platform, url: string, body: object): Promise<ModelAnswer> {
  const key = ctx.config.TOOLCRIB_EVAL_MODEL_KEY;
  const dispatcher = dispatcherOf(ctx);
  const response = await request(`${url.replace(/\/+$/, "")}/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
    body: stringifyJson(body),
    dispatcher,
  }).catch((cause: unknown) => {
    throw new Error(describeNetworkError(cause), { cause });
  });
  const text = await response.body.text();
  // Reasoning models refuse any temperature but their own.
  if (response.statusCode === 400 && "temperature" in body && text.includes("temperature")) {
    const { temperature: _, ...rest } = body;
    return complete(ctx, url, rest);
  }
  // A refusal of the key can quote it.
  if ([401, 403].includes(response.statusCode)) throw new Error("check TOOLCRIB_EVAL_MODEL_KEY");
  if (response.statusCode !== 200) throw new Error(`HTTP ${response.statusCode}, ${clipped(text)}`);
  const completion = completionSchema.safeParse(JSON.parse(text)).data;
  if (!completion) throw new Error("its reply is not a chat completion");
  const { content, tool_calls: calls } = completion.choices[0].message;
  return { text: content?.trim() ?? "", calls: calls?.map((call) => call.function) ?? [] };
}

function bodyOf(model: string, { system, user, tools }: Question): object {
  return {
    model,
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
  const { TOOLCRIB_EVAL_MODEL: name, TOOLCRIB_EVAL_MODEL_URL: url } = ctx.config;
  if (!name || !url) return undefined;
  let failures: string[] = [];
  return {
    name,
    async ask(question) {
      const given = failures[MAX_FAILURES - 1];
      if (given) return given;
      try {
        const answer = await complete(ctx, url, bodyOf(name, question));
        failures = [];
        return answer;
      } catch (error) {
        const failure = `The model's endpoint gave no answer: ${messageOf(error)}.`;
        failures.push(failure);
        return failure;
      }
    },
  };
}
