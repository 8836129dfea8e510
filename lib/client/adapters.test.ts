import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import Anthropic from "@anthropic-ai/sdk";
import { generateText, stepCountIs } from "ai";
import OpenAI from "openai";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { EVENTUALLY, PRINCIPAL as principal } from "@/test/support/api";
import { sourceOf } from "@/test/support/catalog-spec";
import { startHttpBackend } from "@/test/support/http-backend";
import { startScriptedModel } from "@/test/support/scripted-model";
import { aiSdkTools } from "./ai-sdk";
import { anthropicTools } from "./anthropic";
import { LONG_ID, openShop, PNG } from "./fixtures/shop";
import { chatTools, responsesTools } from "./openai";

const { changes, changeTip, client, dispatched, node, voided } = await openShop();

async function viaAiSdk(url, run, options) {
  const model = createOpenAICompatible({ name: "scripted", baseURL: `${url}/v1` })("scripted");
  const tools = aiSdkTools(run, options);
  return (await generateText({ model, tools, prompt: "Go.", stopWhen: stepCountIs(10) })).text;
}

async function viaAnthropic(url, run, options) {
  const sdk = new Anthropic({ baseURL: url, apiKey: "none" });
  const toolcrib = anthropicTools(run, options);
  for (const messages = [{ role: "user", content: "Go." }]; ; ) {
    const reply = await sdk.messages.create({
      model: "scripted",
      max_tokens: 99,
      messages,
      tools: toolcrib.tools(),
    });
    const results = await toolcrib.answer(reply);
    if (results.length === 0) return reply.content[0].text;
    messages.push(
      { role: "assistant", content: reply.content },
      { role: "user", content: results },
    );
  }
}

async function viaChat(url, run, options) {
  const sdk = new OpenAI({ baseURL: `${url}/v1`, apiKey: "none" });
  const toolcrib = chatTools(run, options);
  for (const messages = [{ role: "user", content: "Go." }]; ; ) {
    const reply = await sdk.chat.completions.create({
      model: "scripted",
      messages,
      tools: toolcrib.tools(),
    });
    const { message } = reply.choices[0];
    const results = await toolcrib.answer(message);
    if (results.length === 0) return message.content;
    messages.push(message, ...results);
  }
}

async function viaResponses(url, run, options) {
  const sdk = new OpenAI({ baseURL: `${url}/v1`, apiKey: "none" });
  const toolcrib = responsesTools(run, options);
  for (const input = [{ role: "user", content: "Go." }]; ; ) {
    const response = await sdk.responses.create({
      model: "scripted",
      input,
      tools: toolcrib.tools(),
    });
    const results = await toolcrib.answer(response);
    if (results.length === 0) return response.output_text;
    input.push(...response.output, ...results);
  }
}

// A source that is down, for couriers alone.
const depot = await startHttpBackend();
depot.answer = (_request, response) => void response.destroy();
const COURIER = { ...principal, roles: ["courier"] };
beforeAll(async () => {
  const settings = { baseUrl: depot.url, access: { roles: COURIER.roles } };
  await node.admin.addSource("depot", sourceOf({ locate: "GET Find a parcel" }, settings));
  const run = await node.admin.startRun(COURIER);
  await Promise.all([1, 2, 3].map(() => run.call("depot.locate")));
  await vi.waitUntil(async () => (await run.search("find a parcel")).body.unavailable, EVENTUALLY);
});
afterAll(depot.close);

describe.each([
  { name: "the AI SDK", loop: viaAiSdk },
  { name: "Anthropic's SDK", loop: viaAnthropic },
  { name: "Anthropic's tool search", loop: viaAnthropic, nativeSearch: true },
  { name: "Chat Completions", loop: viaChat },
  { name: "Responses", loop: viaResponses },
  { name: "Responses' tool search", loop: viaResponses, nativeSearch: true },
])("an agent loop through $name", ({ loop, nativeSearch }) => {
  async function converse(steps, { agent, limits, as = principal, ...options } = {}) {
    const model = await startScriptedModel(steps);
    onTestFinished(model.close);
    const run = await client.startRun({ principal: as, agent, limits });
    const text = await loop(model.url, run, { nativeSearch, ...options });
    return {
      text,
      first: JSON.stringify(model.requests[0]),
      last: JSON.stringify(model.requests.at(-1)),
    };
  }

  it("finds a tool and calls it, and the provider hears of no other before or after", async () => {
    const args = nativeSearch ? { by_code_: 7 } : { "by[code]": 7 };
    const { text, first, last } = await converse([
      { search: "find a parcel" },
      { call: "shop__find_parcel", args },
    ]);
    expect(text).toBe('{"by[code]":7}');
    expect(first).not.toContain("shop__");
    expect(last).not.toContain("secret");
    expect(last.includes("execute_tool")).toBe(!nativeSearch);
  });

  it("is told of a matching tool whose backend is down, and can call the others", async () => {
    const args = nativeSearch ? { by_code_: 7 } : { "by[code]": 7 };
    const steps = [{ search: "find a parcel" }, { call: "shop__find_parcel", args }];
    const { text, last } = await converse(steps, { as: COURIER });
    expect(last).toMatch(/unavailable.*depot\.locate.*backend is down/);
    expect(text).toBe('{"by[code]":7}');
  });

  it("is told which language to search in", async () => {
    const { last } = await converse([{ search: "wo ist meine Lieferung" }]);
    expect(last).toContain("Search again in English.");
  });

  it("reads the end of a shortened result, under limits", async () => {
    const read = { call: "read_result", args: { resultId: "", select: "[-1].label" } };
    const script = (request) => {
      read.args.resultId = /res_\w+/.exec(JSON.stringify(request))?.[0];
      return [{ search: "list the shelves" }, { call: "shop__list_shelves", args: {} }, read];
    };
    const { text, last } = await converse(script, { limits: { result_tokens: 100, schemas: 0 } });
    expect(text).toBe('"Row 99"');
    expect(last).not.toContain("Row 98");
    expect(dispatched()).toHaveLength(1);
  });

  it("has its user confirm a call, and hears why they decline another", async () => {
    const steps = [1, 2].map((order) => ({ call: "shop__return_order", args: { order } }));
    const confirm = ({ arguments: args }) =>
      args.order === 1 || { approved: false, reason: "Keep" };
    const { text } = await converse([{ search: "return an order" }, ...steps], { confirm });
    expect(text).toMatch(/The user declined.*Keep/);
    expect(dispatched()).toEqual([{ order: 1 }]);
  });

  it("is held to the real schema", async () => {
    const { text } = await converse([
      { search: "find a parcel" },
      { call: "shop__find_parcel", args: {} },
    ]);
    expect(text).toContain("invalid_arguments");
    expect(dispatched()).toEqual([]);
  });

  it("plans again after a revocation, and old arguments do not reach the new version", async () => {
    const { last } = await converse([
      { search: "leave a tip" },
      { call: "shop__tip", args: { amount: 5 }, before: changeTip },
      { call: "shop__tip", args: { amount: 5 } },
      { search: "leave a tip" },
      { call: "shop__tip", args: { amount: 500 } },
    ]);
    expect(last).toMatch(/tool_version_revoked.*tool_not_found/);
    expect(dispatched()).toEqual([{ amount: 500 }]);
  });

  it("is given the new definition of a revoked direct tool", async () => {
    const steps = [{ call: "shop__tip", args: { amount: 5 }, before: changeTip }];
    const { text } = await converse(steps, { agent: "waiter" });
    expect(text).toMatch(new RegExp(`tool_version_revoked.*unit${changes()}`));
    expect(dispatched()).toEqual([]);
  });

  it("sends a long id with every digit, or has the model write it as a string", async () => {
    const call = (id) => ({ call: "ledger__void", args: { id, where: { _gt: 1 } } });
    const { text, first, last } = await converse([call(LONG_ID), call(String(LONG_ID))], {
      agent: "clerk",
    });
    const exact = `{"id":${LONG_ID},"where":{"$gt":1}}`;
    const sdkParses = loop === viaAiSdk || loop === viaAnthropic;
    expect(voided()).toEqual(sdkParses ? [exact] : [exact, exact]);
    expect(last.includes("digits as a string")).toBe(sdkParses);
    expect(text).toBe(`Voided.\n${exact}`);
    expect(first).toContain('"maximum":9223372036854776000');
    expect(first).toContain(`{"type":"string","enum":["${LONG_ID}"]}`);
  });

  it("is sent no blank text, and no image in an error", async () => {
    const scan = (fail) => ({ call: "shop__scan", args: { fail } });
    const { text } = await converse([{ search: "scan a label" }, scan(false), scan(true)]);
    expect(text).toContain('{"status":"tool_error","text":" \\n"}');
  });

  it("gets images where the provider takes them, and no other binary data", async () => {
    const { last } = await converse([
      { search: "photograph a shelf" },
      { call: "shop__photo", args: {} },
    ]);
    expect(last).toContain(loop === viaChat ? "cannot be shown" : PNG);
    expect(last).not.toContain("UklGRg==");
  });
});
