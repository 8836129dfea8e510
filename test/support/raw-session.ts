import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { onTestFinished } from "vitest";
import { postMcp } from "./mcp-clients";

/** A client of 2025 that sends only what a test tells it to. With no `capabilities` it has no session. */
export async function openRawSession(
  url: string,
  token: string,
  capabilities?: object,
  protocolVersion = "2025-11-25",
) {
  const headers: Record<string, string> = { "mcp-protocol-version": protocolVersion };
  const post = (message: object, as = token, more = {}) =>
    postMcp(url, as, JSON.stringify({ jsonrpc: "2.0", ...message }), { ...headers, ...more });
  if (capabilities) {
    const params = { protocolVersion, capabilities, clientInfo: { name: "raw", version: "1" } };
    const response = await post({ id: 0, method: "initialize", params });
    await response.text();
    headers["mcp-session-id"] = response.headers.get("mcp-session-id");
  }

  /** Begins an `execute_tool`, and gives the messages of its stream one by one. */
  function execute(id: number, args: object, _meta?: object) {
    const params = { name: "execute_tool", arguments: args, _meta };
    const caller = new AbortController();
    onTestFinished(() => caller.abort());
    const body = JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params });
    const responded = postMcp(url, token, body, headers, caller.signal);
    responded.catch(() => {});
    async function* read() {
      const input = Readable.fromWeb((await responded).body);
      for await (const line of createInterface(input).on("error", () => {})) {
        if (line.startsWith("data: ")) yield JSON.parse(line.slice("data: ".length));
      }
    }
    const messages = read();
    const next = async () => (await messages.next()).value;
    return {
      next,
      /** The JSON text of the next message's result. */
      json: async () => JSON.parse((await next()).result.content[0].text),
      hangUp: () => caller.abort(),
    };
  }
  const cancel = (requestId: number, as = token) =>
    post({ method: "notifications/cancelled", params: { requestId } }, as);
  return { headers, post, execute, cancel };
}
