import type { ToolDefinition } from "@/lib/catalog/definition";
import {
  canonicalJson,
  isJsonObject,
  type Json,
  type JsonObject,
  sha256,
} from "@/lib/platform/json";
import { cutText } from "@/lib/platform/text";

/** All that a drafter is told of a tool: what an agent is shown of it, in short. */
export interface Brief {
  name: string;
  description: string;
  arguments: string[];
  /**
   * A digest of the three. A tool is drafted again when it changes, so a release that words briefs
   * differently makes every owner pay for all their drafts again.
   */
  basis: string;
}

const DESCRIPTION_LENGTH = 800;
const ARGUMENT_LENGTH = 100;
const MOST_ARGUMENTS = 20;
const MOST_CHOICES = 8;
const MOST_SCHEMAS = 200;

/** One line, without markup, addresses, hidden characters or the tokens that end a model's turn. */
function plain(text: string, length: number): string {
  const line = cutText(text, length * 4)
    .replace(/\]\([^()\s]*\)|<[/|]?[a-z][^<>]*>|\[\/?INST\]|https?:\/\/\S+/gi, " ")
    .replace(/[*`[\]#<>|\p{Cf}\p{Cs}]/gu, "")
    .replace(/[\s\p{Cc}]+/gu, " ");
  return cutText(line.trim(), length);
}

function resolved(schema: Json | undefined, root: JsonObject): JsonObject {
  if (!isJsonObject(schema)) return {};
  const [, section = "", key = ""] = typeof schema.$ref === "string" ? schema.$ref.split("/") : [];
  const definitions = root[section];
  const target = isJsonObject(definitions) ? definitions[key] : undefined;
  return isJsonObject(target) ? { ...target, ...schema } : schema;
}

/** Defaults, examples and constants are left out: that is where specs keep real values. */
function argumentOf(name: string, { description, enum: choices }: JsonObject): string {
  const named = Array.isArray(choices) ? choices.filter((one) => typeof one === "string") : [];
  const list = named.length > 1 ? ` (${named.slice(0, MOST_CHOICES).join(", ")})` : "";
  const text = typeof description === "string" ? `: ${description}` : "";
  return plain(name + list + text, ARGUMENT_LENGTH);
}

/** The top-level arguments, with those of a `body` in its place. */
function argumentsOf(root: JsonObject): string[] {
  const found = new Map<string, string>();
  const schemas: (Json | undefined)[] = [root];
  for (let at = 0; at < Math.min(schemas.length, MOST_SCHEMAS); at++) {
    const { properties, allOf, anyOf, oneOf } = resolved(schemas[at], root);
    for (const [name, schema] of Object.entries(isJsonObject(properties) ? properties : {})) {
      if (found.size === MOST_ARGUMENTS) break;
      const own = resolved(schema, root);
      if (at === 0 && name === "body" && own.type !== "string") schemas.push(own);
      else if (!found.has(name)) found.set(name, argumentOf(name, own));
    }
    schemas.push(...[allOf, anyOf, oneOf].flat().filter(Boolean).slice(0, MOST_SCHEMAS));
  }
  return [...found.values()];
}

export function nameAtSource(toolId: string): string {
  return toolId.slice(toolId.indexOf(".") + 1);
}

export function briefOf(toolId: string, { description, inputSchema }: ToolDefinition): Brief {
  const text = {
    name: plain(nameAtSource(toolId), ARGUMENT_LENGTH),
    description: plain(description, DESCRIPTION_LENGTH),
    arguments: argumentsOf(inputSchema),
  };
  return { ...text, basis: sha256(canonicalJson(text)).slice(0, 12) };
}
