import { startHttpBackend } from "./http-backend";

export interface Asked {
  /** The tool's name at its source. */
  name: string;
  kind: "cards" | "dataset";
  // biome-ignore lint/suspicious/noExplicitAny: tests reach into requests freely
  body: any;
}

/** The model's text, or an HTTP reply in its place. Nothing stands for a good answer. */
type Answer = string | { status: number; headers?: object; body?: unknown } | undefined;

function goodAnswer({ name, kind }: Asked): string {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])|[_/-]/g, " ").toLowerCase();
  const lines =
    kind === "cards"
      ? [`please ${words}`, `help me ${words} today`, `time to ${words} again`, `quickly ${words}`]
      : [`Dana from accounts rang and wants us to ${words}`, `Before Friday's audit, ${words}`];
  return lines.map((line, at) => `${at + 1}. ${line}`).join("\n");
}

/** A Chat Completions server on loopback that plays the drafter. Set `answer` to script it. */
export async function startDraftingModel() {
  const server = await startHttpBackend();
  const model = {
    url: server.url,
    env: { TOOLCRIB_DRAFT_MODEL: "scripted", TOOLCRIB_DRAFT_MODEL_URL: server.url },
    requests: server.requests,
    asked: [] as Asked[],
    answer: (_: Asked): Answer | Promise<Answer> => undefined,
    close: () => server.close(),
  };
  server.answer = (request, response) => {
    const body = JSON.parse(request.body);
    const kind = body.messages[0].content.includes("four short") ? "cards" : "dataset";
    const asked: Asked = { name: JSON.parse(body.messages.at(-1).content).name, kind, body };
    model.asked.push(asked);
    Promise.resolve(model.answer(asked)).then((answer = goodAnswer(asked)) => {
      const usage = { prompt_tokens: 100, completion_tokens: 20 };
      const reply =
        typeof answer === "string"
          ? { status: 200, body: { choices: [{ message: { content: answer } }], usage } }
          : answer;
      response.writeHead(reply.status, { ...reply.headers }).end(JSON.stringify(reply.body ?? {}));
    });
  };
  return model;
}
