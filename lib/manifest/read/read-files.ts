import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { messageOf } from "@/lib/platform/errors";
import type { Document, Mistake } from "@/lib/platform/reading/document";
import { SECTIONS } from "../file-schema";
import type { Manifest, Problem } from "../manifest";
import { readDocument } from "./document";
import { isAgentFile, readAgentFile } from "./read-agent-file";
import { readDesktopServers } from "./read-servers";
import { readFunctionsFolder, readSource } from "./read-source";
import {
  declare,
  entriesOf,
  isValidName,
  type Origin,
  type Reader,
  type ReadOptions,
  readValue,
  reportUnknownKeys,
} from "./reader";

export interface Reading {
  /** Incomplete while there are mistakes. */
  manifest: Manifest;
  mistakes: Mistake[];
  /** Finds the file and line of a problem that was found in the manifest. */
  locate(problem: Problem): Mistake;
}

const MAX_FILE_MB = 100;
const DESKTOP_KEYS = ["mcpServers", "servers"];
const KEYS = [...Object.keys(SECTIONS), "mcpServers"];

function readSections(reader: Reader): void {
  const { value } = reader.document;
  reportUnknownKeys(reader, KEYS);
  for (const [name, written] of entriesOf(reader, value.sources, ["sources"])) {
    const entry = readSource(reader, name, written, ["sources", name]);
    if (entry) declare(reader, ["sources", name], entry, ["sources", name]);
  }
  if (value.functions != null) readFunctionsFolder(reader, value.functions);
  readDesktopServers(reader, "mcpServers");
  if (value.policies != null) reader.manifest.policies ??= {};
  if (value.groups != null) reader.manifest.groups ??= {};
  for (const section of ["tools", "policies", "agents", "groups"] as const) {
    const { keyType, valueType } = SECTIONS[section];
    for (const [name, written] of entriesOf(reader, value[section], [section])) {
      const at = [section, name];
      if (!isValidName(reader, keyType, name, at)) continue;
      const entry = readValue(reader, valueType, written, at);
      if (entry) declare(reader, [section, name], entry, at);
    }
  }
}

function readAnyForm(reader: Reader): void {
  const { value } = reader.document;
  const desktopKey = DESKTOP_KEYS.find((key) => key in value);
  if (isAgentFile(value)) readAgentFile(reader);
  else if (!desktopKey || Object.keys(SECTIONS).some((key) => key in value)) readSections(reader);
  // The rest of a desktop client's file is its own preferences.
  else readDesktopServers(reader, desktopKey);
}

function openDocument(file: string): Document | Mistake {
  try {
    const stats = statSync(file);
    if (stats.isDirectory()) {
      return { file, line: 1, message: "This is a folder. Name its files, such as agents/*.yaml." };
    }
    if (stats.size <= MAX_FILE_MB * 1024 * 1024) {
      return readDocument(file, readFileSync(file));
    }
    return { file, line: 1, message: `The file is over the limit of ${MAX_FILE_MB} MB.` };
  } catch (error) {
    return { file, line: 1, message: `The file cannot be read: ${messageOf(error)}.` };
  }
}

/** Reads config files, agent files and desktop clients' files into one manifest. */
export function readFiles(files: string[], options: ReadOptions): Reading {
  const manifest: Manifest = { sources: {}, tools: {}, agents: {} };
  const origins = new Map<string, Origin>();
  // A shell pattern can name again a file that is also spelt out.
  const distinct = new Map(files.map((file) => [resolve(file), file]));
  const mistakes = [...distinct.values()].flatMap((file) => {
    const document = openDocument(file);
    if ("message" in document) return [document];
    const reader: Reader = { ...options, document, manifest, origins, mistakes: [] };
    readAnyForm(reader);
    return reader.mistakes.sort((a, b) => a.line - b.line);
  });

  function locate({ path, message }: Problem): Mistake {
    for (let length = path.length; length > 0; length--) {
      const origin = origins.get(JSON.stringify(path.slice(0, length)));
      if (!origin) continue;
      const { file, lineOf } = origin.document;
      return { file, line: lineOf([...origin.path, ...path.slice(length)]), message };
    }
    return { file: files[0] ?? "", line: 1, message };
  }
  return { manifest, mistakes, locate };
}
