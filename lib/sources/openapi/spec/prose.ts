import { cutText } from "@/lib/platform/text";

/** A spec's wording, cut to a length, without the characters that Postgres cannot store. */
export function prose(text: string, maxLength: number): string {
  const trimmed = text.trim().replaceAll("\r\n", "\n");
  const cut = trimmed.length > maxLength ? `${cutText(trimmed, maxLength - 1)}…` : trimmed;
  return cut.replace(/[\0\p{Cs}]/gu, "");
}
