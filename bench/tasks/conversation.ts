// One task's connection to the MCP endpoint, which keeps all that passes before the model.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

export interface Turn {
  name: string;
  /** The call, as the model writes it. */
  written: string;
  texts: string[];
  /** `structuredContent` as compact JSON, or nothing. */
  structured: string;
  isError: boolean;
}

export interface Conversation {
  /** The server's instructions and its tools' definitions. */
  upfront: string;
  turns: Turn[];
  call(name: string, args: object): Promise<Turn>;
  close(): Promise<void>;
}

export async function openConversation(nodeUrl: string, token: string): Promise<Conversation> {
  const client = new Client({ name: "bench", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(
    new StreamableHTTPClientTransport(new URL("/api/mcp", nodeUrl), { requestInit }),
  );
  const definitions = (await client.listTools()).tools.map(
    ({ name, description, inputSchema }) => ({
      name,
      description,
      inputSchema,
    }),
  );
  const turns: Turn[] = [];
  return {
    upfront: `${client.getInstructions() ?? ""}\n${JSON.stringify(definitions)}`,
    turns,
    async call(name, args) {
      const request = { name, arguments: { ...args } };
      const { content, structuredContent, isError = false } = await client.callTool(request);
      const turn: Turn = {
        name,
        written: JSON.stringify(request),
        texts: content.map((block) => (block.type === "text" ? block.text : JSON.stringify(block))),
        structured: JSON.stringify(structuredContent) ?? "",
        isError,
      };
      turns.push(turn);
      return turn;
    },
    close: () => client.close(),
  };
}
