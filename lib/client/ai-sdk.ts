import { jsonSchema, type Tool as SdkTool } from "ai";
import { type Answer, plainText } from "./answer.js";
import { toProviderSchema } from "./provider-schema.js";
import type { Run } from "./run.js";
import { createToolbox, type ToolboxOptions } from "./toolbox.js";

export type AiSdkTools = Record<string, SdkTool<unknown, Answer>>;

/** The meta-tools and the agent's direct tools, for `generateText`, `streamText` or an agent. */
export function aiSdkTools(run: Run, options?: ToolboxOptions): AiSdkTools {
  const toolbox = createToolbox(run, options);
  const tools: AiSdkTools = {};
  for (const definition of run.tools) {
    const { name, description, inputSchema } = definition;
    tools[name] = {
      description,
      inputSchema: jsonSchema(toProviderSchema(inputSchema).schema),
      strict: false,
      execute: (input, { abortSignal }) =>
        toolbox.answer({ name, input, definition, signal: abortSignal }),
      toModelOutput({ output }) {
        const { isError, text, images } = output;
        if (isError) return { type: "error-text", value: plainText(output) };
        if (images.length === 0) return { type: "text", value: text };
        const pictures = images.map((image) => ({ type: "image-data" as const, ...image }));
        return { type: "content", value: [{ type: "text", text }, ...pictures] };
      },
    };
  }
  return tools;
}
