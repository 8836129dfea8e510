import path from "node:path";
import { isContainer, type Json, type JsonObject } from "@/lib/platform/json";
import type { Tally } from "../spec/limits";
import { parseFile, type SpecFile, textOfFile, Unreadable } from "../spec/parse-file";
import { FILES_KEY, pointerSteps } from "../spec/references";
import { objectAt } from "../spec/spec";
import { type Link, linksOf } from "./links";

/** A file that a `$ref` names, or why it cannot be had. The fault follows `$ref "…"` in a reason. */
export type Part = (SpecFile & { url: string }) | { fault: string };

type Parsed = { value: Json; links: Link[] } | { fault: string };

export interface MainFile {
  /** The other files that it refers to. */
  needs: string[];
  /** Whether joining would leave it as it is. */
  isWhole: boolean;
  /**
   * Makes the spec one document, in place: its other files go under `FILES_KEY`, and every `$ref`
   * points there. They are named relative to this one, so where a spec is kept changes no tool.
   */
  join(partAt: (url: string) => Part): void;
}

export function openMainFile(root: JsonObject, url: string, tally: Tally): MainFile {
  const links = linksOf(root, url, true);
  return {
    needs: othersAmong(links, url),
    isWhole: links.length === 0,
    join(partAt) {
      const files = joinParts(links, url, partAt, tally);
      root[FILES_KEY] = { ...objectAt(root[FILES_KEY]), ...Object.fromEntries(files) };
    },
  };
}

/** The files that one of a spec's other files refers to. */
export function filesNamedByPart(part: Part, tally: Tally): string[] {
  const parsed = parsePart(part, tally);
  return "links" in parsed && "url" in part ? othersAmong(parsed.links, part.url) : [];
}

function joinParts(
  first: Link[],
  url: string,
  partAt: (url: string) => Part,
  tally: Tally,
): Map<string, JsonObject> {
  const files = new Map<string, JsonObject>();
  const prefixes = new Map([[url, "#"]]);
  const links = [...first];

  function include(file: string): string {
    const part = partAt(file);
    const found = "url" in part ? part.url : file;
    const known = prefixes.get(found);
    if (known) return known;
    const name = relativeName(found, url);
    const parsed = parsePart(part, tally);
    files.set(name, "fault" in parsed ? parsed : { value: parsed.value });
    if ("links" in parsed) for (const link of parsed.links) links.push(link);
    const prefix = `#${pointerSteps(FILES_KEY, name, "value")}`;
    prefixes.set(found, prefix);
    return prefix;
  }

  for (const { reference, file, fragment } of links) {
    const prefix = prefixes.get(file) ?? include(file);
    prefixes.set(file, prefix);
    reference.$ref = prefix + fragment;
  }
  return files;
}

function othersAmong(links: Link[], url: string): string[] {
  return [...new Set(links.map((link) => link.file))].filter((file) => file !== url);
}

function parsePart(part: Part, tally: Tally): Parsed {
  if ("fault" in part) return part;
  try {
    // Descriptions are often kept in files of their own.
    if (/\.(md|txt)(\?|$)/i.test(part.url)) return { value: textOfFile(part), links: [] };
    const value = parseFile(part, tally);
    if (!isContainer(value)) throw new Unreadable("is not a JSON or YAML object");
    return { value, links: linksOf(value, part.url, false) };
  } catch (error) {
    if (error instanceof Unreadable) return { fault: `names a file that ${error.message}` };
    throw error;
  }
}

function relativeName(file: string, main: string): string {
  const { pathname, search } = new URL(file);
  const name = path.posix.relative(new URL(".", main).pathname, pathname);
  return name + (pathname.endsWith("/") ? "/" : "") + search;
}
