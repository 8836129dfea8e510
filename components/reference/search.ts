import {
  type ApiDocument,
  type Operation,
  parametersIn,
  type Schema,
  schemaIn,
  schemesOf,
} from "./api-document";
import { shapesOf, typeOf } from "./read-schema";

export function wordsIn(search: string): string[] {
  return search.toLowerCase().match(/\S+/g) ?? [];
}

/** A field is found from the start of any word of its name, or by the name of its shared schema. */
function isSought(name: string, field: Schema, word: string): boolean {
  const shared = typeOf(field).match(/(?<![\w"])[A-Z]\w+/g) ?? [];
  const starts = [...name.matchAll(/^.|[A-Z]|(?<=_)./g)];
  return (
    starts.some(({ index }) => name.toLowerCase().startsWith(word, index)) ||
    shared.some((one) => one.toLowerCase() === word)
  );
}

/** The dotted paths of the fields under a schema, at any depth, that a word finds. */
function fieldsFound(
  document: ApiDocument,
  schema: Schema,
  word: string,
  above: unknown[] = [],
): string[] {
  return shapesOf(document, schema).flatMap(({ properties = {} }) => {
    // A shared schema may hold itself.
    if (above.includes(properties)) return [];
    return Object.entries(properties).flatMap(([name, field]) =>
      isSought(name, field, word)
        ? name
        : fieldsFound(document, field, word, [...above, properties]).map(
            (path) => `${name}.${path}`,
          ),
    );
  });
}

export interface Match {
  operation: Operation;
  /** The fields of its request that have the words which its own line lacks. */
  fields: string[];
}

function matchOf(document: ApiDocument, operation: Operation, words: string[]): Match | undefined {
  const { method, path, operationId, summary, requestBody } = operation;
  const line = `${method} ${path} ${operationId} ${summary}`.toLowerCase();
  const sought = words.filter((word) => !line.includes(word));
  const request = {
    anyOf: [parametersIn(operation, "query"), schemaIn(requestBody?.content) ?? {}],
  };
  const found = sought.map((word) => fieldsFound(document, request, word));
  if (found.some((fields) => fields.length === 0)) return undefined;
  return { operation, fields: [...new Set(found.flat())] };
}

/**
 * Routes by tag. Groups that only a field found come last. Of the others, what a run token opens
 * comes first, since every agent needs that.
 */
export function groupsOf(document: ApiDocument, words: string[]): [string, Match[]][] {
  const groups = new Map<string, Match[]>();
  for (const [path, methods] of Object.entries(document.paths)) {
    for (const [method, declared] of Object.entries(methods)) {
      const match = matchOf(document, { ...declared, method: method.toUpperCase(), path }, words);
      const [tag = ""] = declared.tags;
      if (match) groups.set(tag, [...(groups.get(tag) ?? []), match]);
    }
  }
  const has = (matches: Match[], holds: (match: Match) => boolean): number =>
    Number(matches.some(holds));
  const byOwnLine = ({ fields }: Match): boolean => fields.length === 0;
  const forAgents = ({ operation }: Match): boolean => schemesOf(operation).includes("runToken");
  return [...groups].sort(
    ([a, as], [b, bs]) =>
      has(bs, byOwnLine) - has(as, byOwnLine) ||
      has(bs, forAgents) - has(as, forAgents) ||
      a.localeCompare(b),
  );
}

export interface Topic {
  title: string;
  text: string;
}

/** The parts of the document's introduction that have a heading, and all of the words. */
export function topicsOf({ info }: ApiDocument, words: string[]): Topic[] {
  return info.description
    .split("\n\n## ")
    .slice(1)
    .filter((part) => words.every((word) => part.toLowerCase().includes(word)))
    .map((part) => {
      const [title = "", ...blocks] = part.split("\n\n");
      return { title, text: blocks.join("\n\n") };
    });
}
