import type { BackendTool } from "@/test/support/mcp-backend";

const TEXT = { type: "text", text: "An answer." };
const IMAGE = { type: "image", mimeType: "image/png", data: "iVBORw0KGgo=" };
const AUDIO = { type: "audio", mimeType: "audio/wav", data: "UklGRg==" };
const RESOURCE = {
  type: "resource",
  resource: { uri: "test://note", mimeType: "text/plain", text: "A note." },
};

function answering(name: string, content: object[], isError = false): BackendTool {
  return { name, description: `Answers ${name}`, handler: () => ({ content, isError }) };
}

/** By scenario, the tool that it asks for. They sit on a backend, and the suite sees them through us. */
export const SUITE_TOOLS: Record<string, BackendTool> = {
  "tools-call-simple-text": answering("test_simple_text", [TEXT]),
  "tools-call-image": answering("test_image_content", [IMAGE]),
  "tools-call-audio": answering("test_audio_content", [AUDIO]),
  "tools-call-embedded-resource": answering("test_embedded_resource", [RESOURCE]),
  "tools-call-mixed-content": answering("test_multiple_content_types", [TEXT, IMAGE, RESOURCE]),
  "tools-call-error": answering("test_error_handling", [TEXT], true),
  "tools-call-with-progress": {
    name: "test_tool_with_progress",
    description: "Reports its progress",
    async handler(_args, _call, progress) {
      for (const done of [0, 50, 100]) await progress(done, 100);
      return TEXT.text;
    },
  },
  "json-schema-2020-12": {
    name: "json_schema_2020_12_tool",
    description: "Takes an address",
    inputSchema: {
      $schema: "https://json-schema.org/draft/2020-12/schema",
      type: "object",
      $defs: { address: { type: "object", properties: { city: { type: "string" } } } },
      properties: { address: { $ref: "#/$defs/address" } },
      additionalProperties: false,
    },
  },
};

const INAPPLICABLE: [RegExp, string][] = [
  [/^(resources|prompts|completion|logging)-/, "the endpoint declares only the tools capability"],
  [/^tools-call-with-logging$/, "a backend's log messages are not relayed"],
  [/sampling|elicitation/, "a backend cannot make requests of the caller"],
  [/^server-sse-/, "the endpoint keeps no session"],
];

/** Why a scenario tests an optional part of MCP that the endpoint lacks, if it does. */
export function inapplicable(scenario: string): string | undefined {
  return INAPPLICABLE.find(([pattern]) => pattern.test(scenario))?.[1];
}
