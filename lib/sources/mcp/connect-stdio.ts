import { ProtocolError } from "@modelcontextprotocol/client";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import { Failure } from "@/lib/platform/errors";
import { tailOfText } from "@/lib/platform/text";
import type { StdioSource } from "@/lib/sources/config";
import type { Attempts } from "./attempt";
import { type Link, shakeHands } from "./link";
import { type ProcessGroup, startProcessGroup } from "./process-group";
import { stdioTransport } from "./stdio-transport";

const STDERR_CHARS = 8000;
const QUOTED_CHARS = 1000;
const SHORTEST_SECRET = 6;

/** Starts the source's program and shakes hands with it, or throws a `Failure`. */
export function connectStdio(config: StdioSource, signal: AbortSignal): Promise<Link> {
  // `initialize` goes first, because some older servers exit on any other opening request.
  return openLink(config, "legacy", signal).catch((error: unknown) =>
    error instanceof ProtocolError ? openLink(config, "auto", signal) : Promise.reject(error),
  );
}

async function openLink(
  config: StdioSource,
  mode: "legacy" | "auto",
  signal: AbortSignal,
): Promise<Link> {
  const group = await start(config);
  const attempts: Attempts = new Map();
  const transport = stdioTransport(group, attempts);

  // Only what it prints before any call is kept: later lines may hold arguments and results.
  let stderr = "";
  const remember = (text: string): void => {
    stderr = tailOfText(stderr + text, STDERR_CHARS);
  };
  group.child.stderr.setEncoding("utf8").on("data", remember);

  try {
    const client = await shakeHands(transport, { mode }, signal);
    return { client, transport, attempts, close: group.end };
  } catch (error) {
    const why = whyNoHandshake(group, signal);
    await group.end();
    if (error instanceof ProtocolError && mode === "legacy") throw error;
    const said = tailOfText(hideSettings(stderr, config).trim(), QUOTED_CHARS);
    throw new Failure("backend_unavailable", `The program ${config.command} ${why}.`, {
      details: said ? { stderr: said } : undefined,
    });
  } finally {
    group.child.stderr.off("data", remember).resume();
  }
}

async function start({ command, args = [], env, cwd }: StdioSource): Promise<ProcessGroup> {
  try {
    return await startProcessGroup({
      command,
      args,
      cwd,
      env: { ...getDefaultEnvironment(), ...env },
    });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const missing = cwd ? `it, or the folder ${cwd}, does not exist` : "it is not on the PATH";
    throw new Failure(
      "backend_unavailable",
      `Cannot start the program ${command}: ${code === "ENOENT" ? missing : code}.`,
    );
  }
}

function whyNoHandshake({ child }: ProcessGroup, signal: AbortSignal): string {
  if (child.exitCode !== null) return `exited with code ${child.exitCode} before it spoke MCP`;
  if (child.signalCode) return `was ended by ${child.signalCode} before it spoke MCP`;
  return signal.aborted ? "did not answer in time" : "does not speak a known revision of MCP";
}

/** Programs echo their settings when they fail, and any of those may be a secret. */
function hideSettings(text: string, { args = [], env = {} }: StdioSource): string {
  return [
    ...Object.entries(env).map(([name, value]) => ({ label: `[env ${name}]`, value })),
    ...args.map((value, index) => ({ label: `[argument ${index + 1}]`, value })),
  ]
    .filter(({ value }) => value.length >= SHORTEST_SECRET)
    .sort((a, b) => b.value.length - a.value.length)
    .reduce((hidden, { label, value }) => hidden.replaceAll(value, label), text);
}
