// A client of 2025 says what it can do only once, in `initialize`, and afterwards repeats the session
// id that it was given. So that id is a signed note of what it said. It is never stored or required,
// and opens nothing.
import { randomUUID } from "node:crypto";
import { isJsonObject } from "@/lib/platform/json";
import type { Platform } from "@/lib/platform/platform";
import type { Asking } from "@/lib/platform/questions";

type Modes = Asking["modes"];

export const SESSION_HEADER = "mcp-session-id";
export const NO_MODES: Modes = { form: false, url: false };

/** Before there were modes, an empty declaration meant forms. */
export function modesDeclared(capabilities: unknown): Modes {
  const declared = isJsonObject(capabilities) && capabilities.elicitation;
  if (!isJsonObject(declared)) return NO_MODES;
  const url = isJsonObject(declared.url);
  return { form: isJsonObject(declared.form) || !url, url };
}

function signed(ctx: Platform, id: string, note: string): string {
  return `${id}.${note}.${ctx.keyring.hash(["session", id, note]).slice(0, 32)}`;
}

export function newSessionId(ctx: Platform, { form, url }: Modes): string {
  return signed(ctx, randomUUID(), `${form ? "f" : ""}${url ? "u" : ""}`);
}

/** An id that is missing, or is not one of ours, declares nothing. */
export function modesOfSession(ctx: Platform, sessionId: string | null): Modes {
  const [id, note] = sessionId?.split(".", 2) ?? [];
  if (!id || !note || signed(ctx, id, note) !== sessionId) return NO_MODES;
  return { form: note.includes("f"), url: note.includes("u") };
}
