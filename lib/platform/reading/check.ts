import type { z } from "zod";
import { didYouMean } from "./did-you-mean";
import { problemsOf } from "./issues";
import { inPlainWords } from "./plain-words";

export type Path = (string | number)[];

/** Something wrong at a path in a document. The message says how to fix it. */
export interface Problem {
  path: Path;
  message: string;
}

/** Where a file's author needs to be told how to write a kind of value. */
const AS_YAML: Record<string, string> = {
  string: "must be text; put quotes around it",
  array: "must be a list, such as [a, b]",
  object: "must be a set of keys, each indented on a line of its own",
  record: "must be a set of keys, each indented on a line of its own",
};

export function unknownKey(key: string, known: string[]): string {
  return `"${key}" is not a known key. ${didYouMean(key, known) ?? `Use one of: ${known.join(", ")}.`}`;
}

/** A message about the value at `path`, as a sentence. */
export function about(path: Path, message: string): Problem {
  const key = path.findLast((step) => typeof step === "string");
  const subject = typeof path.at(-1) === "number" ? `An entry of ${key}` : `"${key}"`;
  const joint = /^(must|is|cannot) /.test(message) ? " " : ": ";
  return { path, message: subject + joint + message + (/[.?]$/.test(message) ? "" : ".") };
}

/** Parses the value at `base`, or words each issue for the person who wrote the file. */
export function check<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  base: Path,
): { data?: z.output<Schema>; problems: Problem[] } {
  const knownBeside = new Map<string, string[]>();
  const parsed = schema.safeParse(value, {
    error(issue) {
      if (issue.code === "unrecognized_keys") {
        const known = Object.keys((issue.inst as z.ZodObject).shape);
        for (const key of issue.keys) knownBeside.set(key, known);
      }
      if (issue.code !== "invalid_type" || issue.input === undefined) return inPlainWords(issue);
      if (issue.input === null) return "is empty. Give it a value or remove it";
      return AS_YAML[issue.expected] ?? inPlainWords(issue);
    },
  });
  if (parsed.success) return { data: parsed.data, problems: [] };

  const found = problemsOf(parsed.error.issues).map(({ path, message }) => {
    const key = String(path.at(-1));
    const known = message === "is not a known field" && knownBeside.get(key);
    return { path: [...base, ...(path as Path)], key, known, message };
  });
  // A misspelt key also leaves the right one missing, or its rule empty: that is one mistake.
  const misspeltIn = new Set(
    found.flatMap(({ path, known }) => (known ? `${path.slice(0, -1)}` : [])),
  );
  const follows = (path: Path, message: string): boolean =>
    misspeltIn.has(`${path}`) ||
    (message.startsWith("is missing") && misspeltIn.has(`${path.slice(0, -1)}`));
  return {
    problems: found.flatMap(({ path, key, known, message }) => {
      if (known) return { path, message: unknownKey(key, known) };
      return follows(path, message) ? [] : about(path, message);
    }),
  };
}
