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

function form(message: string, properties: object): object {
  return { message, requestedSchema: { type: "object", properties } };
}

/** Asks by a request of its own, as a backend of 2025 does. */
function eliciting(name: string, properties: object): BackendTool {
  return {
    name,
    description: "Asks its user",
    async handler({ message = "Fill this in" }, _call, _progress, { ask }) {
      return JSON.stringify(await ask(form(String(message), properties)));
    },
  };
}

/** Asks for one field a round by its result, as a backend of 2026-07-28 does. */
function requiring(
  name: string,
  rounds: [key: string, field: string, type: string][],
): BackendTool {
  return {
    name,
    description: "Asks its user",
    handler(_args, _call, _progress, { answers, state }) {
      const asked = Number(state ?? 0);
      const round = answers?.[rounds[asked]?.[0] ?? ""] ? asked + 1 : asked;
      const [key, field = "", type] = rounds[round] ?? [];
      if (!key)
        return `${state === undefined ? "no state" : "state-ok"} ${JSON.stringify(answers)}`;
      const params = form(`Your ${field}?`, { [field]: { type } });
      const inputRequests = { [key]: { method: "elicitation/create", params } };
      return { resultType: "input_required", inputRequests, requestState: String(round) };
    },
  };
}

const STRING = { type: "string" };
const OPTIONS = ["option1", "option2", "option3"];
const TITLED = OPTIONS.map((_, at) => ({ const: `value${at + 1}`, title: `Choice ${at + 1}` }));
const NAME: [string, string, string] = ["user_name", "name", "string"];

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
  "tools-call-elicitation": eliciting("test_elicitation", { username: STRING, email: STRING }),
  "elicitation-sep1034-defaults": eliciting("test_elicitation_sep1034_defaults", {
    name: { ...STRING, default: "John Doe" },
    age: { type: "integer", default: 30 },
    score: { type: "number", default: 95.5 },
    status: { ...STRING, enum: ["active", "inactive", "pending"], default: "active" },
    verified: { type: "boolean", default: true },
  }),
  "elicitation-sep1330-enums": eliciting("test_elicitation_sep1330_enums", {
    untitledSingle: { ...STRING, enum: OPTIONS },
    titledSingle: { ...STRING, oneOf: TITLED },
    legacyEnum: { ...STRING, enum: ["opt1", "opt2", "opt3"], enumNames: ["One", "Two", "Three"] },
    untitledMulti: { type: "array", items: { ...STRING, enum: OPTIONS } },
    titledMulti: { type: "array", items: { anyOf: TITLED } },
  }),
  "input-required-result-basic-elicitation": requiring("test_input_required_result_elicitation", [
    NAME,
  ]),
  "input-required-result-request-state": requiring("test_input_required_result_request_state", [
    ["confirm", "ok", "boolean"],
  ]),
  "input-required-result-multi-round": requiring("test_input_required_result_multi_round", [
    ["step1", "name", "string"],
    ["step2", "color", "string"],
  ]),
  "input-required-result-tampered-state": requiring("test_input_required_result_tampered_state", [
    NAME,
  ]),
  "server-stateless": requiring("test_streaming_elicitation", [NAME]),
  "json-schema-2020-12": {
    name: "json_schema_2020_12_tool",
    description: "Takes an address",
    inputSchema: {
      $schema: "https://json-schema.org/draft/2020-12/schema",
      type: "object",
      $defs: { address: { $anchor: "addressDef", type: "object", properties: { city: STRING } } },
      properties: { address: { $ref: "#/$defs/address" }, phone: STRING, email: STRING },
      allOf: [{ anyOf: [{ required: ["phone"] }, { required: ["email"] }] }],
      if: { required: ["address"] },
      // biome-ignore lint/suspicious/noThenProperty: a keyword of JSON Schema
      then: { required: ["phone"] },
      else: { required: ["email"] },
      additionalProperties: false,
    },
  },
};

const INAPPLICABLE: [RegExp, string][] = [
  [
    /^(resources|prompts|completion|logging)-|resource-not-found|non-tool-request/,
    "the endpoint declares only the tools capability",
  ],
  [/^tools-call-with-logging$/, "a backend's log messages are not relayed"],
  [/sampling|list-roots|multiple-input-requests|capability-check/, "it needs sampling or roots"],
  [/^server-sse-polling$/, "a call's stream cannot be resumed"],
  [/^http-custom-header-/, "no listed tool asks for a header"],
];

/** Within scenarios that apply, the checks that need prompts, resources or sampling. */
export const INAPPLICABLE_CHECKS =
  /^sep-2549-(prompts|resources)-|^sep-2575-(server-rejects-undeclared|missing)-capability/;

/** The checks that the endpoint fails on purpose. */
const DEPARTURES: [RegExp, string][] = [
  [/^sep-2106-(composition|conditional)-/, "model providers refuse a root with allOf or if"],
  [/^sep-2322-ignore-unexpected-params/, "answers that come without a state are ignored"],
];

export function departure(fault: string): string | undefined {
  return DEPARTURES.find(([pattern]) => pattern.test(fault))?.[1];
}

/** Why a scenario tests an optional part of MCP that the endpoint lacks, if it does. */
export function inapplicable(scenario: string): string | undefined {
  return INAPPLICABLE.find(([pattern]) => pattern.test(scenario))?.[1];
}
