import { Agent, type Dispatcher, RetryAgent, request } from "undici";
import { z } from "zod";
import type { Config } from "./config";
import { stringifyJson } from "./json";
import { describeNetworkError } from "./network-error";
import type { Platform } from "./platform";
import { platformState } from "./state";
import { clipped } from "./text";

/** A model behind Chat Completions. */
export interface ChatEndpoint {
  model: string;
  url: string;
  key: string | undefined;
  /** The name of the setting that holds the key. */
  keySetting: string;
  /** Parameters that it has turned down, and is no longer sent. */
  unwanted: Set<string>;
}

export interface ChatAnswer {
  text: string;
  /** `arguments` is JSON text, or whatever the model wrote in its place. */
  calls: { name: string; arguments: string }[];
  /** It ran out of tokens. */
  isCutOff: boolean;
  tokens: { input: number; output: number } | undefined;
}

export interface NoAnswer {
  /**
   * - `refused`: no request will do better until someone changes a setting or pays.
   * - `busy`, `down`: the same request may do better later.
   * - `unfit`: this request, or the reply to it, was at fault.
   */
  fault: "refused" | "busy" | "down" | "unfit";
  reason: string;
  retryAfterMs?: number | undefined;
}

export function gateEndpoint(config: Config): ChatEndpoint | undefined {
  const { TOOLCRIB_EVAL_MODEL: model, TOOLCRIB_EVAL_MODEL_URL: url } = config;
  if (!model || !url) return undefined;
  const key = config.TOOLCRIB_EVAL_MODEL_KEY;
  return { model, url, key, keySetting: "TOOLCRIB_EVAL_MODEL_KEY", unwanted: new Set() };
}

/** Each setting falls back to the gate's, but the gate's key goes only to the gate's address. */
export function draftingEndpoint(config: Config): ChatEndpoint | undefined {
  const model = config.TOOLCRIB_DRAFT_MODEL ?? config.TOOLCRIB_EVAL_MODEL;
  const url = config.TOOLCRIB_DRAFT_MODEL_URL ?? config.TOOLCRIB_EVAL_MODEL_URL;
  if (!model || !url) return undefined;
  const usesGates = url === config.TOOLCRIB_EVAL_MODEL_URL && !config.TOOLCRIB_DRAFT_MODEL_KEY;
  const keySetting = usesGates ? "TOOLCRIB_EVAL_MODEL_KEY" : "TOOLCRIB_DRAFT_MODEL_KEY";
  return { model, url, key: config[keySetting], keySetting, unwanted: new Set() };
}

const LARGEST_REPLY = 8 * 1024 * 1024;
/** Reasoning models refuse any temperature but their own, and this name for a limit. */
const OPTIONAL = ["temperature", "max_tokens"];

const callSchema = z.object({ function: z.object({ name: z.string(), arguments: z.string() }) });
const partsSchema = z
  .array(z.object({ text: z.string().optional() }))
  .transform((parts) => parts.map(({ text }) => text ?? "").join(""));
const choiceSchema = z.object({
  message: z.object({
    content: z.union([z.string(), partsSchema]).nullish(),
    tool_calls: z.array(callSchema).nullish(),
  }),
  finish_reason: z.unknown().optional(),
});
const count = z.int32().min(0);
const completionSchema = z.object({
  choices: z.tuple([choiceSchema], z.unknown()),
  usage: z.object({ prompt_tokens: count, completion_tokens: count }).optional().catch(undefined),
});

function dispatcherOf(ctx: Platform, maxRetries: number): Dispatcher {
  const state = platformState(ctx);
  if (!state.chatAgent) {
    const agent = new Agent({ maxResponseSize: LARGEST_REPLY });
    ctx.onClose(() => agent.destroy());
    state.chatAgent = agent;
  }
  if (maxRetries === 0) return state.chatAgent;
  return new RetryAgent(state.chatAgent, { methods: ["POST"], maxRetries, throwOnError: false });
}

function answerOf(text: string): ChatAnswer | NoAnswer {
  try {
    const { choices, usage } = completionSchema.parse(JSON.parse(text));
    const [{ message, finish_reason: ending }] = choices;
    return {
      text: message.content?.trim() ?? "",
      calls: message.tool_calls?.map((call) => call.function) ?? [],
      isCutOff: ending === "length",
      tokens: usage && { input: usage.prompt_tokens, output: usage.completion_tokens },
    };
  } catch {
    return { fault: "unfit", reason: "its reply is not a chat completion" };
  }
}

/** The header gives seconds or a date. */
function waitOf(retryAfter: unknown): number | undefined {
  if (typeof retryAfter !== "string") return undefined;
  const ms = Number(retryAfter) * 1000 || Date.parse(retryAfter) - Date.now();
  return ms > 0 ? ms : undefined;
}

function faultOf(status: number, text: string): NoAnswer["fault"] {
  if (status === 429) return text.includes("insufficient_quota") ? "refused" : "busy";
  if (status >= 500 || status === 408) return "down";
  return [400, 413, 422].includes(status) ? "unfit" : "refused";
}

export async function complete(
  ctx: Platform,
  endpoint: ChatEndpoint,
  body: object,
  options: { retries?: number; signal?: AbortSignal } = {},
): Promise<ChatAnswer | NoAnswer> {
  const { model, url, key, keySetting, unwanted } = endpoint;
  const sent = Object.fromEntries(Object.entries(body).filter(([name]) => !unwanted.has(name)));
  let response: Dispatcher.ResponseData;
  let text: string;
  try {
    response = await request(`${url.replace(/\/+$/, "")}/chat/completions`, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        ...(key && { authorization: `Bearer ${key}` }),
      },
      body: stringifyJson({ model, ...sent }),
      dispatcher: dispatcherOf(ctx, options.retries ?? 0),
      signal: options.signal,
    });
    text = await response.body.text();
  } catch (error) {
    return { fault: "down", reason: describeNetworkError(error) };
  }
  const { statusCode: status, headers } = response;
  if (status === 200) return answerOf(text);
  const named = status === 400 && OPTIONAL.find((name) => name in sent && text.includes(name));
  if (named) {
    unwanted.add(named);
    return complete(ctx, endpoint, body, options);
  }
  // A refusal of the key can quote it.
  if ([401, 403].includes(status))
    return { fault: "refused", reason: `it refused the key; check ${keySetting}` };
  const quoted = (key ? text.replaceAll(key, "…") : text).replace(/[\s\p{Cc}]+/gu, " ").trim();
  return {
    fault: faultOf(status, text),
    reason: `HTTP ${status}${quoted && `, ${clipped(quoted)}`}`,
    retryAfterMs: waitOf(headers["retry-after"]),
  };
}
