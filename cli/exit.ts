import type { ErrorEnvelope } from "@/lib/api/error-reply";
import { isFailure } from "@/lib/platform/errors";

/** What a script can tell from the exit code alone. */
export const EXIT = {
  ok: 0,
  failed: 1,
  usage: 2,
  unreachable: 3,
  unauthenticated: 4,
  approvalRequired: 5,
} as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export const EXIT_MEANINGS: Record<ExitCode, string> = {
  [EXIT.ok]: "Done",
  [EXIT.failed]: "No tool fits, or a call, sync or check is refused, held or fails",
  [EXIT.usage]: "A bad argument, setting or file; a port or data folder in use",
  [EXIT.unreachable]: "The node or database cannot be reached",
  [EXIT.unauthenticated]: "A missing or wrong key",
  [EXIT.approvalRequired]: "A call waits for approval",
};

/** Ends the command with one line on stderr. */
export class CommandError extends Error {
  constructor(
    message: string,
    readonly exitCode: ExitCode = EXIT.failed,
    /** The server's own error, when it is the one that refused. */
    readonly refusal?: ErrorEnvelope["error"],
  ) {
    super(message);
  }
}

export function exitCodeOf(error: unknown): ExitCode {
  if (error instanceof CommandError) return error.exitCode;
  return isFailure(error, "invalid_request") ? EXIT.usage : EXIT.failed;
}
