// A billing assistant for any OpenAI-compatible endpoint. With `npm run demo` running:
//
//   export TOOLCRIB_URL=… TOOLCRIB_KEY=… OPENAI_BASE_URL=… OPENAI_API_KEY=… MODEL=…
//   npx tsx examples/agents/billing-agent.ts "What was Harbor Cargo last refunded, and why?"
import { createInterface } from "node:readline/promises";
import { parseArgs } from "node:util";
import OpenAI from "openai";
import {
  type CallToConfirm,
  type Confirmation,
  createClient,
  stringifyJson,
} from "toolcrib/client";
import { chatTools } from "toolcrib/client/openai";

const MAX_TURNS = 12;

/** A model's calls run side by side, and a terminal takes one question at a time. */
let lastQuestion: Promise<Confirmation> = Promise.resolve(undefined);

async function askAtTerminal(call: CallToConfirm): Promise<Confirmation> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const question = `${call.toolId} ${stringifyJson(call.arguments)}\nType yes, or why not: `;
  const answer = await terminal.question(question).finally(() => terminal.close());
  return /^y(es)?$/i.test(answer.trim()) || { approved: false, reason: answer };
}

function confirm(call: CallToConfirm): Promise<Confirmation> {
  if (process.stdin.isTTY) lastQuestion = lastQuestion.then(() => askAtTerminal(call));
  return lastQuestion;
}

async function main(): Promise<string> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      tenant: { type: "string", default: "acme" },
      user: { type: "string", default: "support-1" },
    },
  });
  const { MODEL: model, OPENAI_BASE_URL: baseURL, OPENAI_API_KEY: apiKey } = process.env;
  if (!model || !baseURL) throw new Error("Set OPENAI_BASE_URL and MODEL.");
  if (positionals.length === 0) {
    throw new Error('Usage: billing-agent.ts [--tenant acme] [--user support-1] "your request"');
  }

  const run = await createClient().startRun({
    principal: { tenantId: values.tenant, userId: values.user },
    agent: "billing-assistant",
    // Long results are shortened, and the adapter answers `read_result` for the rest.
    limits: { result_tokens: 1000, schemas: 1 },
  });
  console.error(`Run ${run.id} may use ${run.eligibleCount} tools.`);
  const toolcrib = chatTools(run, {
    confirm,
    approvalTimeoutMs: 5 * 60_000,
    onApprovalRequired: ({ approvalId }) => console.error(`Approve ${approvalId} in the console…`),
    onConnectionRequired({ source, connectUrl }) {
      if (!connectUrl) return undefined;
      console.error(`Connect to ${source} at ${connectUrl}`);
      return "shown";
    },
  });

  // Local model servers take any key, but the SDK insists on one.
  const openai = new OpenAI({ baseURL, apiKey: apiKey || "none" });
  const messages: OpenAI.ChatCompletionMessageParam[] = [
    { role: "system", content: run.systemPrompt ?? "" },
    { role: "user", content: positionals.join(" ") },
  ];
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const reply = await openai.chat.completions.create({
      model,
      messages,
      tools: toolcrib.tools(),
    });
    const message = reply.choices[0]?.message;
    if (!message?.tool_calls?.length) return message?.content ?? "";
    for (const call of message.tool_calls) {
      if ("function" in call) console.error(`→ ${call.function.name} ${call.function.arguments}`);
    }
    messages.push(message, ...(await toolcrib.answer(message)));
  }
  throw new Error(`The model had not finished after ${MAX_TURNS} turns.`);
}

await main().then(console.log, (error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
