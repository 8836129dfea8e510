import {
  deserializeMessage,
  type JSONRPCMessage,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import { unmaskText } from "@/lib/platform/json";
import { type Attempts, currentAttempt, sharedLimit } from "./attempt";
import type { ProcessGroup } from "./process-group";
import { receive, settleUnread } from "./receive";
import { splitLines } from "./split-lines";

/**
 * MCP over a process group's pipes. The SDK's stdio transport signals only its direct child, and
 * kills it, with every other call in flight, over one large answer.
 */
export function stdioTransport({ child, end }: ProcessGroup, attempts: Attempts): Transport {
  function onLine(line: Buffer): void {
    const text = receive(line, attempts);
    if (text === undefined) return;
    let message: JSONRPCMessage;
    try {
      message = deserializeMessage(text);
    } catch {
      return; // Many servers print a banner or a log line where only MCP belongs.
    }
    transport.onmessage?.(message);
  }

  const onOverflow = (edges: string): void => settleUnread(edges, attempts, { kind: "too_large" });

  const transport: Transport = {
    async start() {
      const limit = (): number => sharedLimit(attempts);
      child.stdout.on("data", splitLines({ limit, onLine, onOverflow }));
      child.once("close", () => transport.onclose?.());
    },
    async send(message) {
      const attempt = currentAttempt.getStore();
      const line = unmaskText(serializeMessage(message));
      if (attempt) attempt.sent = true;
      child.stdin.write(line, (error) => {
        // The line's end never arrived, so the process cannot have acted on it.
        if (error) attempt?.settle({ kind: "expired", reason: "its process has ended" });
      });
    },
    close: end,
  };
  return transport;
}
