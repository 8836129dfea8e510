import pino, { type DestinationStream, type Logger } from "pino";
import type { Config } from "../config";

/** In batches, since a system call for each line would cost a busy node a twentieth of its time. */
function openStdout(): DestinationStream {
  const destination = pino.destination({
    // Node makes a pipe non-blocking when it opens `process.stdout`.
    dest: process.stdout.fd,
    minLength: 8192,
    periodicFlush: 25,
    // If their reader stalls, lines wait for the next batch and past this bound are dropped, so that
    // requests never wait. Pino's asynchronous mode would hang at exit on such a reader.
    maxLength: 8_000_000,
    sync: true,
    retryEAGAIN: () => false,
  });
  destination.on("error", () => undefined);
  process.on("exit", () => destination.end());
  return destination;
}

/** JSON lines on stdout. */
export function openLog(config: Config): Logger {
  const options = {
    level: config.TOOLCRIB_LOG_LEVEL,
    base: undefined,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level: string) => ({ level }) },
  };
  return pino(options, openStdout());
}
