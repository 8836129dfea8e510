import type { Command } from "commander";
import { CommandError, EXIT } from "../exit";
import { say } from "../output";
import { serverUrl } from "../server";
import { readSettings } from "../settings";

async function mcp(): Promise<void> {
  // Not an option: a key among a command's arguments shows in the list of processes.
  const key = process.env.TOOLCRIB_KEY?.trim();
  if (!key) {
    throw new CommandError(
      "Set TOOLCRIB_KEY to a personal key or a run token.",
      EXIT.unauthenticated,
    );
  }
  const url = new URL(`${serverUrl(readSettings()).replace(/\/api\/mcp$/, "")}/api/mcp`);
  // Loaded here, so that other commands do not wait for the MCP SDK.
  const { bridge } = await import("@/lib/mcp/transport/bridge");
  await bridge({ stdin: process.stdin, stdout: process.stdout, url, key, say });
}

export function addMcp(program: Command): void {
  program
    .command("mcp")
    .summary("serve MCP over stdio, for a desktop client")
    .description(
      "serve MCP over stdio for a desktop client, as the user whose key is in TOOLCRIB_KEY",
    )
    .action(mcp);
}
