import type { z } from "zod";
import { isJsonObject, type Json, type JsonObject } from "@/lib/platform/json";
import { about, check, unknownKey } from "@/lib/platform/reading/check";
import type { Document, Mistake } from "@/lib/platform/reading/document";
import { inPlainWords } from "@/lib/platform/reading/plain-words";
import { IGNORED_KEY } from "../file-schema";
import type { Manifest, Path, Problem } from "../manifest";
import { type Env, expandVariables } from "./variables";

export interface ReadOptions {
  env: Env;
  /** The server's own file, which alone may start processes and name files on its disk. */
  onServer?: boolean;
  /** The sources as an export of the server words them. One that is unchanged needs no secrets. */
  exported?: JsonObject;
}

export type Origin = { document: Document; path: Path };

/** One document being read, and what all documents have given so far. */
export interface Reader extends ReadOptions {
  document: Document;
  manifest: Manifest;
  mistakes: Mistake[];
  /** Where each entry of the manifest was written, by the JSON of its path there. */
  origins: Map<string, Origin>;
}

export function report({ document, mistakes }: Reader, ...problems: Problem[]): undefined {
  for (const { path, message } of problems) {
    mistakes.push({ file: document.file, line: document.lineOf(path), message });
  }
}

export function reportUnknownKeys(reader: Reader, known: string[]): void {
  for (const key of Object.keys(reader.document.value)) {
    if (known.includes(key) || IGNORED_KEY.test(key)) continue;
    report(reader, { path: [key], message: unknownKey(key, known) });
  }
}

/** YAML takes the quotes off `"main"`, which leaves CEL a name. */
function withPinAdvice({ path, message }: Problem): Problem {
  const isBadPin = path.at(-2) === "pinned" && message.includes("is not a valid value");
  const advice = isBadPin ? ` A constant text needs two pairs of quotes: '"main"'.` : "";
  return { path, message: message + advice };
}

/** The value with its variables filled in and checked, or undefined once its mistakes are reported. */
export function readValue<Schema extends z.ZodType>(
  reader: Reader,
  schema: Schema,
  written: Json,
  path: Path,
): z.output<Schema> | undefined {
  const { value, problems: unset } = expandVariables(written, path, reader.env);
  const { data, problems } = check(schema, value, path);
  const unsetAt = new Set(unset.map((one) => `${one.path}`));
  report(
    reader,
    ...unset,
    ...problems.filter((one) => !unsetAt.has(`${one.path}`)).map(withPinAdvice),
  );
  return unset.length === 0 ? data : undefined;
}

/** The entries of a section, which may be left empty. */
export function entriesOf(reader: Reader, section: Json | undefined, path: Path): [string, Json][] {
  if (isJsonObject(section)) return Object.entries(section);
  if (section != null) {
    report(reader, about(path, "must be a set of names, each with its settings indented below"));
  }
  return [];
}

export function isValidName(reader: Reader, schema: z.ZodType, name: string, path: Path): boolean {
  const issue = schema.safeParse(name, { error: inPlainWords }).error?.issues[0];
  if (issue) report(reader, { path, message: `"${name}" cannot be a name: ${issue.message}.` });
  return !issue;
}

export function noteOrigin(reader: Reader, inManifest: Path, path: Path): void {
  reader.origins.set(JSON.stringify(inManifest), { document: reader.document, path });
}

export function declare<Section extends keyof Manifest>(
  reader: Reader,
  [section, name]: [Section, string],
  entry: Required<Manifest>[Section][string],
  path: Path,
): void {
  const earlier = reader.origins.get(JSON.stringify([section, name]));
  if (earlier) {
    const place = `${earlier.document.file}:${earlier.document.lineOf(earlier.path)}`;
    report(reader, { path, message: `${name} is already declared at ${place}. Keep one.` });
    return;
  }
  noteOrigin(reader, [section, name], path);
  (reader.manifest[section] as Record<string, unknown>)[name] = entry;
}
