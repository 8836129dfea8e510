import { stem } from "porter2";
import type { JsonObject } from "@/lib/platform/json";
import { cutText } from "@/lib/platform/text";
import { type Parameter, parametersOf } from "./parameters";
import { withWordsInFull } from "./short-forms";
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

/** What a tool is and takes, as a few short strings, since a node keeps them for every tool. */
export interface Outline {
  /** The content words of the name, and of the description's first sentence, joined by spaces. */
  nameWords: string;
  summaryWords: string;
  /** The stems of both, in the same order. */
  titleTerms: string;
  /** What its verb acts on: `comments`, for "List the comments of an issue". */
  object: string;
  /** The terms of each needed argument, and of each other one: `owner,attach id`. */
  needs: string;
  takes: string;
  /** Those with an `enum`, and in the same order the terms of their values: `open close,age`. */
  chosen: string;
  values: string;
  isDeprecated: boolean;
}

/** All that search takes from a definition. It is plain JSON, and depends on nothing else. */
export interface Wording extends TermCounts {
  outline: Outline;
  /** What the model embeds: the whole, and the first sentence, which remarks would otherwise drown. */
  passage: string;
  summary: string;
}

const SUMMARY_WORDS = 16;
const SUMMARY_LENGTH = 160;
const DESCRIPTION_LENGTH = 2000;
const PARAMETER_TEXT_LENGTH = 200;
const OUTLINED_CHOICES = 12;
const PASSAGE_LENGTH = 300;
const PASSAGE_PARAMETERS = 10;
/** Where a summary goes on from its object to say whose it is, or where. */
const AFTER_OBJECT =
  /(?<!\b(?:list|details|info|information)) (?:of|for|in|on|to|from|by|with|that|which|at|and|or|if|as|into|within|across) /;

function plainText(markup: string, length: number): string {
  const plain = cutText(markup, length * 2)
    .replace(/\]\([^()\s]*\)|<\/?[a-z][^<>]*>|https?:\/\/\S+/g, " ")
    .replace(/[*`[\]#>]/g, "")
    .replace(/[^\S\n]+/g, " ")
    .trim();
  return cutText(plain, length);
}

function textOf({ description, choices }: Parameter): string {
  return [plainText(description, PARAMETER_TEXT_LENGTH), ...choices].join(" ");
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
  parameters: Parameter[];
} {
  const [source, given] = sourceAndName(id);
  const spelled = withWordsInFull(spellOut(given));
  // As it is given, a name of two humps is also one word.
  const name = spelled === spellOut(given) ? given : spelled;
  const text = withWordsInFull(plainText(description, DESCRIPTION_LENGTH));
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
      parameterText: lines(parameters.map(textOf)),
      context: source,
    },
    passage: `${spelled}: ${opening}${takes && ` (${takes})`}`,
    parameters,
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

function contentWords(text: string): string[] {
  return wordsOf(text).filter(isContentWord);
}

function outlineOf({ fields, parameters }: ReturnType<typeof readDefinition>): Outline {
  const termsIn = (text: string): string => contentWords(text).map(stem).join(" ");
  const listOf = (some: Parameter[]): string =>
    [...new Set(some.map(({ name }) => termsIn(name)))].filter(Boolean).join();
  const withChoices = parameters.filter(({ choices }) => choices.length > 0);
  const [object = ""] = wordsOf(fields.summary).slice(1).join(" ").split(AFTER_OBJECT, 1);
  const name = contentWords(fields.name);
  const summary = contentWords(fields.summary).slice(0, SUMMARY_WORDS);
  return {
    nameWords: name.join(" "),
    summaryWords: summary.join(" "),
    titleTerms: [...name, ...summary].map(stem).join(" "),
    object: contentWords(object).slice(0, 5).at(-1) ?? "",
    needs: listOf(parameters.filter(({ isNeeded }) => isNeeded)),
    takes: listOf(parameters.filter(({ isNeeded }) => !isNeeded)),
    chosen: withChoices.map(({ name }) => termsIn(name)).join(),
    values: withChoices
      .map(({ choices }) => termsIn(choices.slice(0, OUTLINED_CHOICES).join()))
      .join(),
    isDeprecated: /deprecated/i.test(`${fields.name} ${fields.summary} ${fields.details}`),
  };
}

export function wordingOf(described: Described): Wording {
  const read = readDefinition(described);
  const { fields, passage } = read;
  const summary = cutText(fields.summary, SUMMARY_LENGTH) || spellOut(fields.name) || passage;
  return { ...countTerms(fields), outline: outlineOf(read), passage, summary };
}
