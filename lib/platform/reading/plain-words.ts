import type { z } from "zod";
import { didYouMean } from "./did-you-mean";

type Issue<Code = z.core.$ZodIssueCode> = Extract<z.core.$ZodRawIssue, { code: Code }>;

const KINDS: Record<string, string> = {
  string: "text",
  array: "a list",
  tuple: "a list",
  object: "an object",
  record: "an object",
  boolean: "true or false",
  number: "a number",
  int: "a whole number",
};

const FORMATS: Record<string, string> = {
  datetime: "a date and time with its zone, such as 2030-01-31T09:00:00Z",
  email: "an e-mail address",
  url: "a full URL, such as https://example.com/path",
};

export function notOneOf(written: unknown, allowed: unknown[]): string {
  const guess = typeof written === "string" && didYouMean(written, allowed.map(String));
  return `must be ${allowed.join(" or ")}${guess ? `. ${guess}` : ""}`;
}

function outOfBounds(issue: Issue<"too_small" | "too_big">): string {
  const small = issue.code === "too_small";
  const limit = Number(small ? issue.minimum : issue.maximum);
  const number = limit.toLocaleString("en");
  const atLimit = `${small ? "at least" : "at most"} ${number}`;
  if (issue.origin !== "string" && issue.origin !== "array") {
    return `must be ${issue.inclusive ? atLimit : `${small ? "more" : "less"} than ${number}`}`;
  }
  if (small && limit === 1) return "must not be empty";
  const entries = limit === 1 ? "entry" : "entries";
  return `must have ${atLimit} ${issue.origin === "string" ? "characters" : entries}`;
}

/**
 * What is wrong with a value, to follow its field's name. Give it as `error` wherever a person may
 * read why parsing failed: it replaces each of zod's messages, and none that a schema states itself.
 */
export function inPlainWords(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return "is missing. Add it";
  switch (issue.code) {
    case "invalid_type":
      return `must be ${KINDS[issue.expected] ?? "another kind of value"}`;
    case "too_small":
    case "too_big":
      return outOfBounds(issue);
    case "invalid_value":
      return notOneOf(issue.input, issue.values);
    case "invalid_format":
      return `must be ${FORMATS[issue.format] ?? "written as the API reference shows"}`;
    case "invalid_union": {
      const { discriminator = "", options, input } = issue;
      if (!Array.isArray(options)) return "is empty or of the wrong kind";
      return notOneOf((input as Record<string, unknown>)[discriminator], options);
    }
    default:
      return "is not allowed here";
  }
}
