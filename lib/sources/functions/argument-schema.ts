import {
  AnnotatedType,
  type CompletedConfig,
  createFormatter,
  createParser,
  DEFAULT_CONFIG,
  NumberType,
  SchemaGenerator,
  ts,
} from "ts-json-schema-generator";
import type { JsonObject } from "@/lib/platform/json";
import { BIGINT } from "./bigint-paths";

// Named types are written out in place, which models read best; only recursion needs a `$ref`.
const CONFIG: CompletedConfig = { ...DEFAULT_CONFIG, expose: "none", topRef: false };

const NOT_JSON = new Set(["Date", "RegExp", "Map", "Set", "Uint8Array"]);

/** The JSON Schema of an argument type. Throws an error that says why there is none. */
export function argumentSchema(program: ts.Program, type: ts.TypeNode): JsonObject {
  let fault: string | undefined;
  const parser = createParser(program, CONFIG, (parsers) =>
    parsers
      .addNodeParser({
        supportsNode: (node) => node.kind === ts.SyntaxKind.BigIntKeyword,
        createType: () =>
          new AnnotatedType(new NumberType(), { type: "integer", [BIGINT]: true }, false),
      })
      .addNodeParser({
        supportsNode(node) {
          fault ??= faultOf(program, node);
          return fault !== undefined;
        },
        createType() {
          throw new Error(fault);
        },
      }),
  );
  const generator = new SchemaGenerator(program, parser, createFormatter(CONFIG), CONFIG);
  try {
    const { definitions = {}, ...schema } = generator.createSchemaFromNodes([type]);
    const names = Object.keys(definitions);
    return names.length === 0
      ? (schema as JsonObject)
      : numbered({ ...schema, definitions }, names);
  } catch (cause) {
    throw new Error(fault ?? "its argument type has no JSON Schema form", { cause });
  }
}

/** The generator names a recursive type by its place in the file, which any edit would change. */
function numbered(schema: object, names: string[]): JsonObject {
  const text = names.reduce(
    (renamed, name, index) =>
      renamed
        .replaceAll(`${JSON.stringify(name)}:`, `"Type${index + 1}":`)
        .replaceAll(`/${encodeURIComponent(name)}"`, `/Type${index + 1}"`),
    JSON.stringify(schema),
  );
  return JSON.parse(text);
}

/** The generator would let these through as "anything", or as text that the function cannot use. */
function faultOf(program: ts.Program, node: ts.Node): string | undefined {
  if (ts.isFunctionTypeNode(node)) return "JSON cannot carry a function";
  if (!ts.isTypeReferenceNode(node) || node.pos < 0) return undefined;

  const checker = program.getTypeChecker();
  const name = node.typeName.getText();
  const named = checker.getSymbolAtLocation(node.typeName);
  const symbol =
    named && named.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(named) : named;
  const declaration = symbol?.declarations?.[0];
  if (!declaration) return `the type ${name} cannot be found`;
  if (NOT_JSON.has(name) && program.isSourceFileDefaultLibrary(declaration.getSourceFile())) {
    return `JSON has no ${name}; take a string, an array or a plain object`;
  }
  return undefined;
}
