import type OpenAI from "openai";
import { type Answer, plainText } from "./answer.js";
import { toProviderSchema } from "./provider-schema.js";
import type { Run } from "./run.js";
import {
  adapterToolbox,
  createToolbox,
  SEARCH_TOOLS,
  type Toolbox,
  type ToolboxOptions,
} from "./toolbox.js";
import type { Definition, JsonSchema } from "./wire.js";

type AnswerOptions = { signal?: AbortSignal };

export interface ChatTools extends Pick<Toolbox, "run" | "found"> {
  /** The `tools` of the next request. Ask before each one. */
  tools(): OpenAI.ChatCompletionFunctionTool[];
  /** A tool message for each of the model's calls, so none at the end. */
  answer(
    message: Pick<OpenAI.ChatCompletionMessage, "tool_calls">,
    options?: AnswerOptions,
  ): Promise<OpenAI.ChatCompletionToolMessageParam[]>;
}

export interface ResponsesOptions extends ToolboxOptions {
  /**
   * Answers the model's own client-executed `tool_search`, whose results it calls by name. Leave it
   * off for a model that has none. A developer message follows a search that failed or that names
   * unavailable tools.
   *
   * A provider loads only whole definitions, so the run's `schemas` limit is set aside, and a call
   * by name has no `select`. `result_tokens` still holds.
   */
  nativeSearch?: boolean;
}

export interface ResponsesTools extends Pick<Toolbox, "run" | "found"> {
  /** The `tools` of the next request. Ask before each one. */
  tools(): OpenAI.Responses.Tool[];
  /** The input items that answer the response's calls, so none at the end. */
  answer(
    response: Pick<OpenAI.Responses.Response, "output">,
    options?: AnswerOptions,
  ): Promise<OpenAI.Responses.ResponseInputItem[]>;
}

/**
 * For Chat Completions, at OpenAI or any compatible endpoint. It takes only text, so the model is
 * told of a result's images and not shown them. Otherwise it is like `responsesTools`.
 */
export function chatTools(run: Run, options?: ToolboxOptions): ChatTools {
  const toolbox = createToolbox(run, options);
  return {
    run: toolbox.run,
    found: toolbox.found,
    tools: () =>
      toolbox.run().tools.map((one) => ({ type: "function", function: toFunction(one) })),
    answer: (message, { signal } = {}) =>
      Promise.all(
        (message.tool_calls ?? [])
          .filter((call) => "function" in call)
          .map(async ({ id, function: { name, arguments: input } }) => ({
            role: "tool" as const,
            tool_call_id: id,
            content: plainText(await toolbox.answer({ name, input, signal })),
          })),
      ),
  };
}

/**
 * For the Responses API. Use one for a whole conversation. Schemas are put in a form that the
 * provider takes, with `page[size]` offered as `page_size_`; each call is still checked against the
 * real one. See `createToolbox` for what every adapter does.
 */
export function responsesTools(run: Run, options: ResponsesOptions = {}): ResponsesTools {
  const toolbox = adapterToolbox(run, options, options.nativeSearch);

  async function answerItem(
    item: OpenAI.Responses.ResponseOutputItem,
    signal?: AbortSignal,
  ): Promise<OpenAI.Responses.ResponseInputItem[]> {
    if (item.type === "function_call") {
      const answer = await toolbox.answer({ name: item.name, input: item.arguments, signal });
      return [{ type: "function_call_output", call_id: item.call_id, output: toOutput(answer) }];
    }
    if (item.type !== "tool_search_call" || item.execution !== "client") return [];

    const answer = await toolbox.answer({ name: SEARCH_TOOLS, input: item.arguments, signal });
    const output: OpenAI.Responses.ResponseInputItem = {
      type: "tool_search_output",
      execution: "client",
      call_id: item.call_id,
      status: "completed",
      tools: (answer.found ?? []).map((tool) => ({
        ...toResponsesTool(tool),
        defer_loading: true,
      })),
    };
    // The item has no place for text, and a failure or an outage must not pass for a lack of tools.
    const content = answer.isError
      ? `The tool search failed: ${answer.text}`
      : answer.unavailable
        ? `These tools match but are unavailable: ${JSON.stringify(answer.unavailable)}`
        : answer.hint;
    return content ? [output, { role: "developer", content }] : [output];
  }

  return {
    run: toolbox.run,
    found: toolbox.found,
    tools() {
      const upfront = toolbox.upfront();
      if (!options.nativeSearch) return upfront.map(toResponsesTool);
      return upfront.map((one) => {
        if (one.name !== SEARCH_TOOLS) return toResponsesTool(one);
        const { description, parameters } = toFunction(one);
        return { type: "tool_search", execution: "client", description, parameters };
      });
    },
    answer: async ({ output }, { signal } = {}) =>
      (await Promise.all(output.map((item) => answerItem(item, signal)))).flat(),
  };
}

function toFunction({ name, description, inputSchema }: Definition): {
  name: string;
  description: string;
  parameters: JsonSchema;
} {
  return { name, description, parameters: toProviderSchema(inputSchema).schema };
}

/** Strict mode, the default here, would make every optional argument required. */
function toResponsesTool(definition: Definition): OpenAI.Responses.FunctionTool {
  return { type: "function", ...toFunction(definition), strict: false };
}

function toOutput(answer: Answer): OpenAI.Responses.ResponseInputItem.FunctionCallOutput["output"] {
  const text = plainText({ ...answer, images: [] });
  if (answer.images.length === 0) return text;
  return [
    { type: "input_text", text },
    ...answer.images.map(({ mediaType, data }) => ({
      type: "input_image" as const,
      image_url: `data:${mediaType};base64,${data}`,
    })),
  ];
}
