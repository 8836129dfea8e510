import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { serve } from "@hono/node-server";
import { Ajv2020 } from "ajv/dist/2020.js";
import { Hono } from "hono";
import { stringifyJson } from "@/lib/client/json";

/** `before` runs just before the model takes the step, to change the world under it. */
export type Step = ({ search: string } | { call: string; args: object } | { say: string }) & {
  before?(): unknown;
};

// biome-ignore lint/suspicious/noExplicitAny: three providers' request bodies, read loosely
type Body = any;
type Move = { id: string; name: string; input: object } | { text: string };

export interface ScriptedModel {
  /** The base URL for Anthropic's SDK; the others add /v1. */
  url: string;
  /** Every request body, in order. */
  requests: Body[];
  close(): Promise<void>;
}

const ajv = new Ajv2020({ strict: false });

/**
 * A model server on loopback that speaks Chat Completions, Responses and Messages. It takes one step
 * a turn, by name if it was given that tool and else through `execute_tool`, and ends by repeating
 * the last tool result. It refuses the requests that the providers are known to refuse.
 */
export async function startScriptedModel(
  script: Step[] | ((request: Body) => Step[]),
): Promise<ScriptedModel> {
  async function move(results: unknown[], names: string[]): Promise<Move> {
    const steps = Array.isArray(script) ? script : script(requests.at(-1));
    const step = steps[results.length];
    if (!step) return { text: textOf(results.at(-1)) };
    await step.before?.();
    if ("say" in step) return { text: step.say };
    const id = `call_${results.length}`;
    if ("search" in step) return { id, name: "search_tools", input: { query: step.search } };
    if (names.includes(step.call)) return { id, name: step.call, input: step.args };
    refuseUnless(names.includes("execute_tool"), `the model was never given ${step.call}`);
    return { id, name: "execute_tool", input: { tool: step.call, arguments: step.args } };
  }

  async function chat({ model, tools, messages }: Body): Promise<object> {
    const results = messages
      .filter((one: Body) => one.role === "tool")
      .map((one: Body) => one.content);
    const next = await move(results, checkedNames(tools.map((one: Body) => one.function)));
    const reply =
      "text" in next
        ? { finish_reason: "stop", message: { role: "assistant", content: next.text } }
        : {
            finish_reason: "tool_calls",
            message: {
              role: "assistant",
              content: null,
              tool_calls: [{ id: next.id, type: "function", function: asFunctionCall(next) }],
            },
          };
    return { id: "chat", object: "chat.completion", model, choices: [{ index: 0, ...reply }] };
  }

  async function responses({ tools, input }: Body): Promise<object> {
    const outputs = input.filter((one: Body) => one.type?.endsWith("_output"));
    const loaded = [...tools, ...outputs.flatMap((one: Body) => one.tools ?? [])];
    const names = checkedNames(loaded.filter((one) => one.type === "function"));
    const next = await move(
      outputs.map((one: Body) => one.output ?? one.tools),
      names,
    );
    const reply = (item: object): object => ({ id: "resp", object: "response", output: [item] });
    if ("text" in next) {
      return reply({
        type: "message",
        role: "assistant",
        content: [{ type: "output_text", ...next }],
      });
    }
    if (next.name === "search_tools" && tools.some((one: Body) => one.execution === "client")) {
      return reply({
        type: "tool_search_call",
        execution: "client",
        call_id: next.id,
        arguments: next.input,
      });
    }
    return reply({ type: "function_call", call_id: next.id, ...asFunctionCall(next) });
  }

  async function anthropic({ tools, messages }: Body): Promise<object> {
    const results = messages
      .flatMap((one: Body) => one.content)
      .filter((block: Body) => block.type === "tool_result")
      .map((block: Body) => block.content);
    const names = checkedNames(
      tools.map((one: Body) => ({ ...one, parameters: one.input_schema })),
    );
    refuseUnless(new Set(names).size === names.length, "tool names must be unique");
    for (const { is_error, content } of messages.flatMap((one: Body) => one.content)) {
      for (const { type, text } of content ?? []) {
        refuseUnless(!is_error || type === "text", "an error must hold only text");
        refuseUnless(type !== "text" || text.trim() !== "", "text must not be blank");
      }
    }
    const loaded = tools.filter((one: Body) => !one.defer_loading).map((one: Body) => one.name);
    for (const blocks of results) {
      const references = blocks.flatMap((block: Body) => block.tool_name ?? []);
      refuseUnless([0, blocks.length].includes(references.length), "references must stand alone");
      refuseUnless(
        references.every((name: string) => names.includes(name)),
        "unknown reference",
      );
      loaded.push(...references);
    }
    const next = await move(results, loaded);
    const [type, stop_reason] = "text" in next ? ["text", "end_turn"] : ["tool_use", "tool_use"];
    return {
      id: "msg",
      type: "message",
      role: "assistant",
      stop_reason,
      content: [{ type, ...next }],
    };
  }

  const requests: Body[] = [];
  const app = new Hono().onError((error, c) => c.json({ error: { message: error.message } }, 400));
  for (const [path, answer] of Object.entries({
    "chat/completions": chat,
    responses,
    messages: anthropic,
  })) {
    app.post(`/v1/${path}`, async (c) => {
      const body = await c.req.json();
      requests.push(body);
      return c.body(stringifyJson(await answer(body)), 200, { "content-type": "application/json" });
    });
  }
  const server = serve({
    fetch: app.fetch,
    hostname: "127.0.0.1",
    port: 0,
    overrideGlobalObjects: false,
  });
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    close: () => new Promise((resolve) => server.close(() => resolve())),
  };
}

function checkedNames(tools: Body[]): string[] {
  return tools.map(({ name, parameters }) => {
    const hasRootLogic = ["oneOf", "anyOf", "allOf", "enum", "not"].some(
      (key) => key in parameters,
    );
    const keys: string[] = [];
    JSON.stringify(parameters, (key, value) => {
      if (key === "properties") keys.push(...Object.keys(value));
      refuseUnless(key !== "pattern" || !/\\p\{|\(\?[=!<]/.test(value), `${value} is not a regex`);
      return value;
    });
    refuseUnless(/^[\w-]{1,64}$/.test(name), `${name} is not a valid name`);
    refuseUnless(parameters.type === "object" && !hasRootLogic, `${name} needs a plain object`);
    refuseUnless(
      keys.every((key) => /^[\w.-]{1,64}$/.test(key)),
      `${name} has an invalid key`,
    );
    refuseUnless(ajv.validateSchema(parameters) === true, `${name} is not valid 2020-12`);
    return name;
  });
}

function asFunctionCall({ name, input }: { name: string; input: object }): object {
  return { name, arguments: stringifyJson(input) };
}

function textOf(result: Body): string {
  return typeof result === "string"
    ? result
    : result?.[0]?.text
      ? result.flatMap(({ text }: Body) => text ?? []).join("\n")
      : JSON.stringify(result);
}

function refuseUnless(condition: boolean, message: string): void {
  if (!condition) throw new Error(message);
}
