import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import { Failure } from "@/lib/platform/errors";
import { tailOfText } from "@/lib/platform/text";
import type { StdioSource } from "@/lib/sources/config";
import { type ProcessGroup, startProcessGroup } from "./process-group";
import { openSession, type Patience, type Session, type SessionHooks } from "./session";
import { splitLines } from "./split-lines";
import { DELIVERED, type Receiver, type Refusal, type Transport } from "./transport";

const STDERR_CHARS = 8000;
const QUOTED_CHARS = 1000;
const SHORTEST_SECRET = 6;

/**
 * Starts the source's program and shakes hands with it, or throws a `Failure`. `initialize` goes
 * first, because some older servers exit on any other opening request.
 */
export async function connectStdio(
  config: StdioSource,
  hooks: SessionHooks,
  patience: Patience,
  handshake: "initialize" | "discover" = "initialize",
): Promise<Session> {
  const group = await start(config);
  const session = openSession((receiver) => overPipes(group, receiver), hooks);

  // Only what it prints before any call is kept: later lines may hold arguments and results.
  let stderr = "";
  const remember = (text: string): void => {
    stderr = tailOfText(stderr + text, STDERR_CHARS);
  };
  group.child.stderr.setEncoding("utf8").on("data", remember);
  const refusal = await session[handshake](patience);
  if (!refusal) {
    group.child.stderr.off("data", remember).resume();
    return session;
  }

  const why = whyNoHandshake(group, refusal);
  await session.close();
  if (refusal.kind === "rpc_error" && handshake === "initialize") {
    return connectStdio(config, hooks, patience, "discover");
  }
  const said = tailOfText(hideSettings(stderr, config).trim(), QUOTED_CHARS);
  throw new Failure("backend_unavailable", `The program ${config.command} ${why}.`, {
    details: said ? { stderr: said } : undefined,
  });
}

function overPipes({ child, end }: ProcessGroup, receiver: Receiver): Transport {
  const { limit, onMessage: onLine, onTooLarge: onOverflow } = receiver;
  child.stdout.on("data", splitLines({ limit, onLine, onOverflow }));
  child.once("close", receiver.onLost);
  return {
    shared: true,
    send(message) {
      message.sent = true;
      child.stdin.write(`${message.text}\n`, (error) => {
        if (!error && !message.awaitsReply) message.settle(DELIVERED);
        // The line's end never arrived, so the process cannot have acted on it. A program that
        // fails at start is left to close, since its exit code says more.
        if (error && message.method !== "initialize") {
          message.settle({ kind: "expired", reason: "its process has ended" });
        }
      });
    },
    close: end,
  };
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

function whyNoHandshake({ child }: ProcessGroup, refusal: Refusal): string {
  if (child.exitCode !== null) return `exited with code ${child.exitCode} before it spoke MCP`;
  if (child.signalCode) return `was ended by ${child.signalCode} before it spoke MCP`;
  const late = "cause" in refusal && (refusal.cause === "timeout" || refusal.cause === "cancelled");
  return late ? "did not answer in time" : "does not speak a known revision of MCP";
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
