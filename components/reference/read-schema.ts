import type { ApiDocument, Schema } from "./api-document";

function nameOf(ref: string): string {
  return ref.slice(ref.lastIndexOf("/") + 1);
}

export function resolve(document: ApiDocument, { $ref, ...own }: Schema): Schema {
  const target = $ref && document.components.schemas[nameOf($ref)];
  return target ? { ...resolve(document, target), ...own } : own;
}

function branchesOf(schema: Schema): Schema[] | undefined {
  return schema.anyOf ?? schema.oneOf ?? schema.allOf;
}

function valuesOf(schema: Schema): Schema | undefined {
  return typeof schema.additionalProperties === "object" ? schema.additionalProperties : undefined;
}

function literalsOf(schema: Schema): unknown[] | undefined {
  return schema.enum ?? ("const" in schema ? [schema.const] : undefined);
}

/** A type as TypeScript would write it, with a shared schema by its name. */
export function typeOf(schema: Schema): string {
  if (schema.$ref) return nameOf(schema.$ref).replace(/Output$/, "");
  const literals = literalsOf(schema);
  if (literals) return literals.map((one) => JSON.stringify(one)).join(" | ");
  const branches = branchesOf(schema);
  if (branches) return [...new Set(branches.map(typeOf))].join(schema.allOf ? " & " : " | ");
  if (schema.items) return `${typeOf(schema.items).replace(/.* \| .*/, "($&)")}[]`;
  const values = valuesOf(schema);
  if (values && !schema.properties && typeOf(values) !== "any") return `map of ${typeOf(values)}`;
  return schema.format ?? [schema.type ?? "any"].flat().join(" | ");
}

/** A field's description, range and default as sentences. Any of them may stand under a `null`. */
export function notesOf(document: ApiDocument, given: Schema): string {
  const field = resolve(document, given);
  const values = branchesOf(field)?.filter(({ type }) => type !== "null") ?? [];
  const schema = { ...(values.length === 1 && resolve(document, values[0] ?? {})), ...field };
  const { description = schema.propertyNames?.description, minimum, maximum } = schema;
  return [
    description?.replace(/\.$/, ""),
    minimum !== undefined &&
      maximum !== undefined &&
      `From ${minimum.toLocaleString("en")} to ${maximum.toLocaleString("en")}`,
    schema.default !== undefined && `Default \`${JSON.stringify(schema.default)}\``,
  ]
    .flatMap((sentence) => (sentence ? `${sentence}.` : []))
    .join(" ");
}

/** The field whose value tells a union's shapes apart, if one does, with its value in each. */
export function tagOf(shapes: Schema[]): { name: string; values: string[] } | undefined {
  if (shapes.length < 2) return undefined;
  return Object.keys(shapes[0]?.properties ?? {})
    .map((name) => ({
      name,
      values: shapes.flatMap(
        ({ properties }) => literalsOf(properties?.[name] ?? {})?.join(", ") ?? [],
      ),
    }))
    .find(({ values }) => new Set(values).size === shapes.length);
}

/** The objects with fields that a value may be or hold: one, or a union's several. */
export function shapesOf(document: ApiDocument, given: Schema, seen: string[] = []): Schema[] {
  if (given.$ref && seen.includes(given.$ref)) return [];
  const schema = resolve(document, given);
  if (Object.keys(schema.properties ?? {}).length > 0) return [schema];
  const inner = branchesOf(schema) ?? [schema.items ?? valuesOf(schema) ?? []].flat();
  return inner.flatMap((one) => shapesOf(document, one, [...seen, given.$ref ?? ""]));
}

/** Whether a dotted path leads to a field under the schema. */
export function hasField(document: ApiDocument, schema: Schema, path: string): boolean {
  const [name = "", ...rest] = path.split(".");
  return shapesOf(document, schema).some(({ properties }) => {
    const field = properties?.[name];
    return field && (rest.length === 0 || hasField(document, field, rest.join(".")));
  });
}

/** The least that a schema takes, with each text standing in by its field's name. */
export function exampleOf(document: ApiDocument, given: Schema, name = ""): unknown {
  const schema = resolve(document, given);
  const [branch] = branchesOf(schema) ?? [];
  if (branch) return exampleOf(document, branch, name);
  const stated = schema.const ?? schema.default ?? schema.enum?.[0];
  if (stated !== undefined) return stated;
  if (schema.items) return [exampleOf(document, schema.items, name)];
  if (schema.type === "string") return `<${name}>`;
  if (schema.type === "boolean") return true;
  if (schema.type === "integer" || schema.type === "number") return schema.minimum ?? 1;
  const { properties = {} } = schema;
  // Where no field is required by itself, the first shows what a body is for.
  const names = schema.required ?? Object.keys(properties).slice(0, 1);
  return Object.fromEntries(
    names.map((key) => [key, exampleOf(document, properties[key] ?? {}, key)]),
  );
}
