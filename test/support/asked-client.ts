import { connectMcp, type MCP_CLIENTS, MODERN_META, postMcp } from "./mcp-clients";

export const FORMS = { form: {} };
export const LINKS = { url: {} };
export const BOTH = { ...FORMS, ...LINKS };

/** An official client that declares `elicitation`, and whose user answers with the action that `reply` gives. */
export async function connectAsked(
  nodeUrl: string,
  token: string,
  kind: (typeof MCP_CLIENTS)[number],
  elicitation: object,
  reply: (question) => string | Promise<string>,
) {
  const questions = [];
  async function answer({ params }) {
    questions.push(params);
    return { action: await reply(params) };
  }
  return { ...(await connectMcp(nodeUrl, token, kind, { elicitation, answer })), questions };
}

/** The reply to one request of 2026-07-28, for `execute_tool` unless `given` names another tool. */
export async function postRound(
  nodeUrl: string,
  token: string,
  elicitation: object,
  given: object,
) {
  const _meta = {
    ...JSON.parse(MODERN_META),
    "io.modelcontextprotocol/clientCapabilities": { elicitation },
  };
  const params = { name: "execute_tool", _meta, ...given };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
  const response = await postMcp(nodeUrl, token, body, {
    "mcp-protocol-version": "2026-07-28",
    "mcp-method": "tools/call",
    "mcp-name": params.name,
  });
  return response.json();
}

/** One `execute_tool` at 2026-07-28, a round at a time, so that a test can act in between or repeat one. */
export async function beginCall(nodeUrl: string, token: string, elicitation: object, args: object) {
  async function round(more: object = {}) {
    const { result } = await postRound(nodeUrl, token, elicitation, { arguments: args, ...more });
    const [key, asked] = Object.entries(result.inputRequests ?? {})[0] ?? [];
    return {
      question: asked?.params,
      /** The JSON text of its result, if it has ended. */
      json: result.content && JSON.parse(result.content[0].text),
      answer: (action: string) =>
        round({ requestState: result.requestState, inputResponses: { [key]: { action } } }),
    };
  }
  return round();
}
