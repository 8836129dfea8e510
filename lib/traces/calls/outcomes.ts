// The console lists these too, so it imports no zod.
import { ERROR_CODES } from "@/lib/platform/errors";

export const FAILED_OUTCOMES = ["tool_error", ...ERROR_CODES] as const;
export const CALL_OUTCOMES = ["ok", "replayed", "approval_required", ...FAILED_OUTCOMES] as const;
export type LoggedOutcome = (typeof CALL_OUTCOMES)[number];
