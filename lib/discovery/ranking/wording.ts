import { isJsonObject, type Json, type JsonObject } from "@/lib/platform/json";
import { cutText } from "@/lib/platform/text";
import { isContentWord, spellOut, termsOf, wordsOf } from "./words";

/** The part of a version that search reads. */
export interface Described {
  /** `<source>.<name at the source>`. */
  id: string;
  description: string;
  inputSchema: JsonObject;
}

export const FIELDS = [
  "name",
  "summary",
  "details",
  "parameterNames",
  "parameterText",
  "card",
  "phrases",
  "context",
] as const;
export type Field = (typeof FIELDS)[number];

export type Fields = Partial<Record<Field, string>>;

export const BITS_PER_COUNT = 4;
export const HIGHEST_COUNT = 2 ** BITS_PER_COUNT - 1;

export interface TermCounts {
  /** Distinct. */
  terms: string[];
  /** For each term, its count in each field, four bits a field. */
  counts: number[];
  /** The number of terms in each field. */
  lengths: number[];
}

/** All that search takes from a definition. It is plain JSON, and depends on nothing else. */
export interface Wording extends TermCounts {
  /** The content words of the name, and of the description's first sentence, joined by spaces. */
  nameWords: string;
  summaryWords: string;
  /** What the model embeds. */
  passage: string;
}

const SUMMARY_WORDS = 16;
const DESCRIPTION_LENGTH = 2000;
const PARAMETER_TEXT_LENGTH = 200;
const MOST_PARAMETERS = 60;
const MOST_CHOICES = 30;
const DEEPEST_SCHEMA = 6;
const PASSAGE_LENGTH = 300;
const PASSAGE_PARAMETERS = 10;

interface Parameter {
  name: string;
  text: string;
}

function plainText(markup: string, length: number): string {
  const plain = cutText(markup, length * 2)
    .replace(/\]\([^()\s]*\)|<\/?[a-z][^<>]*>|https?:\/\/\S+/g, " ")
    .replace(/[*`[\]#>]/g, "")
    .replace(/[^\S\n]+/g, " ")
    .trim();
  return cutText(plain, length);
}

function resolved(schema: JsonObject, root: JsonObject): JsonObject {
  if (typeof schema.$ref !== "string") return schema;
  const [, section = "", key = ""] = schema.$ref.split("/");
  const definitions = root[section];
  const target = isJsonObject(definitions) ? definitions[key] : undefined;
  return isJsonObject(target) ? { ...target, ...schema } : schema;
}

function textOfParameter(schema: JsonObject): string {
  const description = typeof schema.description === "string" ? schema.description : "";
  const choices = Array.isArray(schema.enum) ? schema.enum.slice(0, MOST_CHOICES) : [];
  const named = choices.filter((choice) => typeof choice === "string");
  return [plainText(description, PARAMETER_TEXT_LENGTH), ...named].join(" ");
}

/** Breadth first, so that a huge schema is known by its outermost parameters. */
function parametersOf(root: JsonObject): Parameter[] {
  const parameters: Parameter[] = [];
  const seen = new Set<Json>();
  let level: Json[] = [root];
  for (let depth = 0; depth < DEEPEST_SCHEMA; depth++) {
    const next: Json[] = [];
    for (const node of level.filter(isJsonObject)) {
      if (seen.has(node)) continue;
      seen.add(node);
      const { properties, items, allOf, anyOf, oneOf } = resolved(node, root);
      for (const [name, schema] of Object.entries(isJsonObject(properties) ? properties : {})) {
        if (parameters.length === MOST_PARAMETERS) return parameters;
        const text = isJsonObject(schema) ? textOfParameter(resolved(schema, root)) : "";
        parameters.push({ name, text });
        next.push(schema);
      }
      for (const inner of [items, allOf, anyOf, oneOf].flat()) if (inner) next.push(inner);
    }
    level = next;
  }
  return parameters;
}

export function lines(...parts: (string | string[] | undefined)[]): string {
  return parts.flat().filter(Boolean).join("\n");
}

export function sourceAndName(id: string): [source: string, name: string] {
  const dot = id.indexOf(".");
  return [id.slice(0, Math.max(dot, 0)), id.slice(dot + 1)];
}

/** Sorts a definition's text into the fields that words are matched in, and a passage to embed. */
export function readDefinition({ id, description, inputSchema }: Described): {
  fields: Record<Exclude<Field, "card" | "phrases">, string>;
  passage: string;
} {
  const [source, name] = sourceAndName(id);
  const text = plainText(description, DESCRIPTION_LENGTH);
  const summary = text.split(/(?<=[.!?])\s|\n|。/, 1)[0] ?? "";
  const parameters = parametersOf(inputSchema);
  const parameterNames = parameters.map((parameter) => parameter.name);
  const takes = parameterNames.slice(0, PASSAGE_PARAMETERS).map(spellOut).join(", ");
  const opening = cutText(text.replace(/\s+/g, " "), PASSAGE_LENGTH);
  return {
    fields: {
      name,
      summary,
      details: text.slice(summary.length),
      parameterNames: lines(parameterNames),
      parameterText: lines(parameters.map((parameter) => parameter.text)),
      context: source,
    },
    passage: `${spellOut(name)}: ${opening}${takes && ` (${takes})`}`,
  };
}

/** The terms of these fields, on top of those counted `before`. */
export function countTerms(fields: Fields, before?: TermCounts): TermCounts {
  const counts = new Map(before?.terms.map((term, at) => [term, before.counts[at] ?? 0]));
  const lengths = FIELDS.map((field, at) => {
    const terms = termsOf(fields[field] ?? "");
    const shift = at * BITS_PER_COUNT;
    for (const term of terms) {
      const packed = counts.get(term) ?? 0;
      const isFull = ((packed >>> shift) & HIGHEST_COUNT) === HIGHEST_COUNT;
      if (!isFull) counts.set(term, packed + (1 << shift));
    }
    return (before?.lengths[at] ?? 0) + terms.length;
  });
  return { terms: [...counts.keys()], counts: [...counts.values()], lengths };
}

export function wordingOf(described: Described): Wording {
  const { fields, passage } = readDefinition(described);
  const contentWords = (text: string): string[] => wordsOf(text).filter(isContentWord);
  return {
    ...countTerms(fields),
    nameWords: contentWords(fields.name).join(" "),
    summaryWords: contentWords(fields.summary).slice(0, SUMMARY_WORDS).join(" "),
    passage,
  };
}
