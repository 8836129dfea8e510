import { classOf } from "@/lib/access/policy-terms";
import type { ToolDefinition } from "@/lib/catalog/definition";
import { sourceOf } from "@/lib/catalog/tool-name";
import { pinsKeptFromUser } from "@/lib/execution/pins";
import { type JsonObject, stringifyJson, withoutPinned } from "@/lib/platform/json";
import { UNSEEN } from "@/lib/platform/text";

/** Of a question, in characters. More would not be read in a client's dialog, or not be shown. */
export const LONGEST_QUESTION = 4000;

/** With JSON's own escapes, so that JSON still spells the same value. */
function visible(text: string): string {
  const escaped = (unit: string): string =>
    `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(UNSEEN, (found) => found.split("").map(escaped).join(""));
}

/**
 * The question that puts a call to its user. Undefined if it is too long to be shown whole. All that
 * others wrote is indented, which a client that renders Markdown shows as it is.
 */
export function wordConfirmation(
  toolId: string,
  { sideEffect, overlay }: Pick<ToolDefinition, "sideEffect" | "overlay">,
  sent: JsonObject,
): string | undefined {
  const withheld = pinsKeptFromUser(overlay);
  const shown = withoutPinned(sent, withheld);
  // Indenting what is deep and large would take far more room than it came in.
  if (stringifyJson(shown).length > LONGEST_QUESTION) return undefined;
  const facts = [
    `Tool: ${toolId}`,
    `Source: ${sourceOf(toolId)}`,
    `Class: ${classOf(sideEffect)}`,
    ...`Arguments: ${stringifyJson(shown, 2)}`.split("\n"),
    ...withheld.map((pointer) => `Filled in by Toolcrib, and not shown: ${pointer}`),
  ];
  const question = [
    "Do you confirm this call?",
    facts.map((line) => `    ${visible(line)}`).join("\n"),
    "Accept to send it once. Decline to refuse it.",
  ].join("\n\n");
  return question.length > LONGEST_QUESTION ? undefined : question;
}
