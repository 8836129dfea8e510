import { aliasesOf, withAliases } from "./argument-aliases.ts";
import { stringifyJson } from "./json.ts";
import { withPortablePatterns } from "./portable-patterns.ts";
import { restoreNames } from "./restore-names.ts";
import { withoutExactNumbers } from "./schema-numbers.ts";
import { asList, asSchema, mapSchemas, resolve } from "./subschemas.ts";
import type { Arguments, JsonSchema } from "./wire.js";

export interface ProviderSchema {
  schema: JsonSchema & { type: "object" };
  /** Gives renamed arguments their real names back, and takes the real names too. */
  restore(args: Arguments): Arguments;
}

interface Shape {
  properties: Map<string, unknown>;
  required: string[];
}

const ROOT_LOGIC = ["$ref", "allOf", "anyOf", "oneOf", "not", "enum", "const", "if"];
const ORIGINAL = "toolcrib_original";

/**
 * A form of the schema that Anthropic and OpenAI both accept: 2020-12, a plain object at the root,
 * safe property names, portable patterns, and `items` on every array. Names aside, it allows at
 * least what the real schema allows, and the server still validates each call against the real one.
 */
export function toPortableSchema(original: JsonSchema): ProviderSchema {
  const root = withoutIdentity(original);
  const isPlain = !ROOT_LOGIC.some((key) => key in root);
  const flat = isPlain ? root : flatten(root, shapeOf(root, root, new Map()));
  const aliases = aliasesOf(root);
  const portable = mapSchemas(flat, (one) => withPortablePatterns(modernize(one)));
  return {
    schema: { properties: {}, ...withAliases(portable, aliases), type: "object" },
    restore: (args) => restoreNames(root, aliases, args),
  };
}

/** The portable schema, for a provider's SDK, which writes it with `JSON.stringify`. */
export function toProviderSchema(original: JsonSchema): ProviderSchema {
  const { schema, restore } = toPortableSchema(original);
  return { schema: { ...withoutExactNumbers(schema), type: "object" }, restore };
}

/** Without `$schema` and `$id`, so references by that id become local ones. */
function withoutIdentity({ $schema: _dialect, $id, ...root }: JsonSchema): JsonSchema {
  if (typeof $id !== "string") return root;
  return mapSchemas(root, (one) => {
    const [base, fragment = ""] = typeof one.$ref === "string" ? one.$ref.split("#") : [];
    return base === $id.replace(/#$/, "") ? { ...one, $ref: `#${fragment}` } : one;
  });
}

/** Every property that any branch names, and those that all branches require. */
function shapeOf(schema: JsonSchema, root: JsonSchema, seen: Map<JsonSchema, Shape>): Shape {
  const known = seen.get(schema);
  if (known) return known;
  // What a circular reference will find.
  seen.set(schema, { properties: new Map(), required: [] });
  const visit = (one: unknown): Shape => shapeOf(asSchema(one), root, seen);
  const own: Shape = {
    properties: new Map(Object.entries(asSchema(schema.properties))),
    required: asList(schema.required).map(String),
  };
  const parts = [
    own,
    ...asList(schema.allOf).map(visit),
    ...(typeof schema.$ref === "string" ? [visit(resolve(root, schema.$ref))] : []),
    ...[schema.anyOf, schema.oneOf].map((branches) => eitherOf(asList(branches).map(visit))),
  ];
  const shape: Shape = {
    properties: mergeProperties(parts, "allOf"),
    required: [...new Set(parts.flatMap((part) => part.required))],
  };
  seen.set(schema, shape);
  return shape;
}

function eitherOf(branches: Shape[]): Shape {
  const isCommon = (key: string): boolean => branches.every((one) => one.required.includes(key));
  return {
    properties: mergeProperties(branches, "anyOf"),
    required: branches[0]?.required.filter(isCommon) ?? [],
  };
}

function mergeProperties(shapes: Shape[], keyword: "allOf" | "anyOf"): Map<string, unknown> {
  const keys = new Set(shapes.flatMap((shape) => [...shape.properties.keys()]));
  return new Map(
    [...keys].map((key) => {
      const forms = shapes.flatMap((shape) => shape.properties.get(key) ?? []);
      const distinct = [...new Map(forms.map((form) => [stringifyJson(form), form])).values()];
      return [key, distinct.length === 1 ? distinct[0] : { [keyword]: distinct }];
    }),
  );
}

function flatten(root: JsonSchema, shape: Shape): JsonSchema {
  const { $defs, definitions, ...body } = root;
  // Draft-07 ignores whatever stands beside a `$ref`.
  const isClosed = root.additionalProperties === false && !root.patternProperties && !root.$ref;
  const flat: JsonSchema = {
    ...Object.fromEntries(
      Object.entries({ description: root.description, $defs, definitions }).filter(
        ([, one]) => one,
      ),
    ),
    properties: Object.fromEntries(shape.properties),
    required: shape.required,
    ...(isClosed && { additionalProperties: false }),
  };

  // References into the old root would now dangle, so they go to a copy of it.
  let needsOriginal = false;
  const redirect = (one: JsonSchema): JsonSchema => {
    const ref = one.$ref;
    if (typeof ref !== "string" || !/^#($|\/(?!\$defs\/|definitions\/))/.test(ref)) return one;
    needsOriginal = true;
    return { ...one, $ref: `#/$defs/${ORIGINAL}${ref.slice(1)}` };
  };
  const rebuilt = mapSchemas(flat, redirect);
  if (!needsOriginal) return rebuilt;
  return {
    ...rebuilt,
    $defs: { ...asSchema(rebuilt.$defs), [ORIGINAL]: mapSchemas(body, redirect) },
  };
}

/** Draft-07 tuples are not valid 2020-12, and OpenAI refuses an array without `items`. */
function modernize(schema: JsonSchema): JsonSchema {
  const { items, additionalItems, ...rest } = schema;
  if (Array.isArray(items)) return { ...rest, prefixItems: items, items: additionalItems ?? {} };
  return [schema.type].flat().includes("array") ? { ...schema, items: items ?? {} } : schema;
}
