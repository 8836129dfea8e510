import type Anthropic from "@anthropic-ai/sdk";
import { type Answer, imageNotice } from "./answer.js";
import { toProviderSchema } from "./provider-schema.js";
import type { Run } from "./run.js";
import { adapterToolbox, type Toolbox, type ToolboxOptions } from "./toolbox.js";
import type { Definition } from "./wire.js";

export interface AnthropicOptions extends ToolboxOptions {
  /**
   * Search results become tools that Claude calls by name, in place of `execute_tool`: they are
   * sent with `defer_loading` and loaded by `tool_reference` blocks. Only tools that a search has
   * found ever reach the provider.
   *
   * A provider loads only whole definitions, so the run's `schemas` limit is set aside, and a call
   * by name has no `select`. `result_tokens` still holds.
   */
  nativeSearch?: boolean;
}

export interface AnthropicTools extends Pick<Toolbox, "run" | "found"> {
  /** The `tools` of the next request. Ask before each one. */
  tools(): Anthropic.Tool[];
  /** The content of the next user message: a result for each `tool_use` block, so none at the end. */
  answer(
    message: Pick<Anthropic.Message, "content">,
    options?: { signal?: AbortSignal },
  ): Promise<Anthropic.ToolResultBlockParam[]>;
}

/**
 * For the Messages API. Use one for a whole conversation. Schemas are put in a form that the
 * provider takes, with `page[size]` offered as `page_size_`; each call is still checked against the
 * real one. See `createToolbox` for what every adapter does.
 */
export function anthropicTools(run: Run, options: AnthropicOptions = {}): AnthropicTools {
  const toolbox = adapterToolbox(run, options, options.nativeSearch);
  /** Names of the tools that a search gave as text, which no reference has loaded. */
  const loaded = new Set<string>();
  return {
    run: toolbox.run,
    found: toolbox.found,

    tools() {
      const upfront = toolbox.upfront();
      if (!options.nativeSearch) return upfront.map(toTool);
      // Only what a search has found is sent, so the rest of the catalog never leaves Toolcrib.
      const deferred = toolbox
        .found()
        .filter((tool) => !upfront.some(({ name }) => name === tool.name));
      return [
        ...upfront.map(toTool),
        ...deferred.map((tool) => ({ ...toTool(tool), defer_loading: !loaded.has(tool.name) })),
      ];
    },

    answer: ({ content }, { signal } = {}) =>
      Promise.all(
        content
          .filter((block) => block.type === "tool_use")
          .map(async ({ id, name, input }) => {
            const answer = await toolbox.answer({ name, input, signal });
            if (answer.unavailable) for (const tool of answer.found ?? []) loaded.add(tool.name);
            return {
              type: "tool_result" as const,
              tool_use_id: id,
              is_error: answer.isError,
              content: toContent(answer, options),
            };
          }),
      ),
  };
}

function toTool({ name, description, inputSchema }: Definition): Anthropic.Tool {
  return { name, description, input_schema: toProviderSchema(inputSchema).schema };
}

function toContent(
  { isError, text, note, images, found = [], unavailable }: Answer,
  { nativeSearch }: AnthropicOptions,
): Anthropic.ToolResultBlockParam["content"] {
  // A result that holds references may hold nothing else, so one that tells of an outage is text.
  if (nativeSearch && found.length > 0 && !unavailable) {
    return found.map(({ name }) => ({ type: "tool_reference", tool_name: name }));
  }
  const texts = note ? [text.slice(0, -note.length - 1), note] : [text];
  // An error may hold only text.
  if (isError) return [...texts, ...images.map(imageNotice)].map(toTextBlock);
  return [
    ...texts.map(toTextBlock),
    ...images.map(({ mediaType, data }) => ({
      type: "image" as const,
      source: { type: "base64" as const, media_type: mediaType, data },
    })),
  ];
}

function toTextBlock(text: string): Anthropic.TextBlockParam {
  return { type: "text", text };
}
