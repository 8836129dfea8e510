import type { Card } from "@/lib/catalog/card";
import type { SideEffect } from "@/lib/catalog/definition";
import { isJsonObject, type Json, type JsonObject } from "@/lib/platform/json";
import { cutText } from "@/lib/platform/text";
import { spellOut } from "./words";

/** One version of a tool with its card: everything that ranking may know. */
export interface SearchDocument {
  /** `<source>.<name at the source>`. */
  id: string;
  /** The model-facing name. */
  name: string;
  description: string;
  inputSchema: JsonObject;
  sideEffect: SideEffect;
  card?: Card | null | undefined;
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

/** The texts of a document that the model embeds, each on its own. */
export interface Passages {
  definition: string;
  card: string | undefined;
  phrases: string[];
  notFor: string[];
}

export interface Reading extends Pick<SearchDocument, "id" | "name" | "sideEffect" | "card"> {
  fields: Record<Field, string>;
  passages: Passages;
}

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

function lines(...parts: (string | string[] | undefined)[]): string {
  return parts.flat().filter(Boolean).join("\n");
}

export function sourceAndName(id: string): [source: string, name: string] {
  const dot = id.indexOf(".");
  return [id.slice(0, Math.max(dot, 0)), id.slice(dot + 1)];
}

/** Sorts a document's text into the fields that words are matched in and the passages to embed. */
export function readDocument(document: SearchDocument): Reading {
  const { id, description, inputSchema, sideEffect, card } = document;
  const [source, name] = sourceAndName(id);
  const text = plainText(description, DESCRIPTION_LENGTH);
  const summary = text.split(/(?<=[.!?])\s|\n|。/, 1)[0] ?? "";
  const parameters = parametersOf(inputSchema);
  const parameterNames = parameters.map((parameter) => parameter.name);
  const takes = parameterNames.slice(0, PASSAGE_PARAMETERS).map(spellOut).join(", ");
  const cardText = lines(card?.job, card?.entities, card?.synonyms);
  const opening = cutText(text.replace(/\s+/g, " "), PASSAGE_LENGTH);
  return {
    id,
    name: document.name,
    sideEffect,
    card,
    fields: {
      name,
      summary,
      details: text.slice(summary.length),
      parameterNames: lines(parameterNames),
      parameterText: lines(parameters.map((parameter) => parameter.text)),
      card: cardText,
      phrases: lines(card?.phrases),
      context: lines(source, card?.domain, card?.preconditions),
    },
    passages: {
      definition: `${spellOut(name)}: ${opening}${takes && ` (${takes})`}`,
      card: cardText || undefined,
      phrases: card?.phrases ?? [],
      notFor: card?.notFor ?? [],
    },
  };
}

export function textsOf({ definition, card, phrases, notFor }: Passages): string[] {
  return [definition, ...(card ? [card] : []), ...phrases, ...notFor];
}
