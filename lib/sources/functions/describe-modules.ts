import path from "node:path";
import { ts } from "ts-json-schema-generator";
import type { ListedTool, SideEffect } from "@/lib/catalog/definition";
import type { Skipped } from "@/lib/catalog/digest-listing";
import { messageOf } from "@/lib/platform/errors";
import { type JsonObject, maskText, unmaskValue } from "@/lib/platform/json";
import { argumentSchema } from "./argument-schema";
import type { FunctionsModule } from "./modules";

type DescribedFunction = Omit<ListedTool, "binding">;

export type Description =
  /** `files` are the user's own that the modules reach. */
  { functions: DescribedFunction[]; skipped: Skipped[]; files: string[] } | { syntaxError: string };

const NO_ARGUMENTS = { type: "object", properties: {}, additionalProperties: false };

const NUMBER_OF_TAG =
  /(?<=[\s*]@(?:(?:exclusiveM|m)(?:in|ax)imum|multipleOf|default|const) +)[-+.\de]+(?=[\s*]+[@/])/g;

/** Reads the modules' exported functions from their source text, and runs none of it. */
export function describeModules(modules: FunctionsModule[]): Description {
  const roots = modules.map(({ file }) => file);
  const options = compilerOptions(roots[0]);
  const program = ts.createProgram(roots, options, maskingHost(options));
  const own = program.getSourceFiles().filter((file) => !file.fileName.includes("/node_modules/"));

  const [broken] = own.flatMap((file) => program.getSyntacticDiagnostics(file));
  if (broken) {
    const { line } = broken.file.getLineAndCharacterOfPosition(broken.start);
    const message = ts.flattenDiagnosticMessageText(broken.messageText, " ");
    return { syntaxError: `${broken.file.fileName}:${line + 1}: ${message}` };
  }

  const described = unmaskValue(modules.flatMap((module) => describeModule(program, module)));
  return {
    functions: described.filter((one) => "inputSchema" in one),
    skipped: described.filter((one) => "reason" in one),
    files: own.map((file) => file.fileName),
  };
}

/** The generator would round the number in a JSDoc tag such as `@maximum 9223372036854775807`. */
function maskingHost(options: ts.CompilerOptions): ts.CompilerHost {
  const host = ts.createCompilerHost(options);
  const maskTags = (comment: string): string => comment.replace(NUMBER_OF_TAG, maskText);
  host.readFile = (file) => ts.sys.readFile(file)?.replace(/\/\*\*.*?\*\//gs, maskTags);
  return host;
}

/** Ours, but for the import aliases of the nearest tsconfig.json. */
function compilerOptions(file: string | undefined): ts.CompilerOptions {
  const tsconfig = file && ts.findConfigFile(path.dirname(file), ts.sys.fileExists);
  const host = { ...ts.sys, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic() {} };
  const theirs = tsconfig ? ts.getParsedCommandLineOfConfigFile(tsconfig, {}, host)?.options : {};
  return {
    paths: theirs?.paths,
    pathsBasePath: theirs?.pathsBasePath,
    baseUrl: theirs?.baseUrl,
    strict: true,
    target: ts.ScriptTarget.ES2022,
    lib: ["lib.es2022.d.ts"],
    types: [],
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
  };
}

function describeModule(
  program: ts.Program,
  { file, prefix }: FunctionsModule,
): (DescribedFunction | Skipped)[] {
  const checker = program.getTypeChecker();
  const source = program.getSourceFile(file);
  const module = source && checker.getSymbolAtLocation(source);
  if (!module) return [{ name: path.basename(file), reason: "it exports nothing" }];

  return checker.getExportsOfModule(module).flatMap((exported): (DescribedFunction | Skipped)[] => {
    const symbol =
      exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    const [signature, overload] = checker.getTypeOfSymbol(symbol).getCallSignatures();
    if (!signature) return [];
    const name = prefix + exported.name;
    if (exported.name === "default") return [{ name, reason: "export it by name" }];
    if (overload) return [{ name, reason: "it has more than one signature" }];
    try {
      const inputSchema = inputSchemaOf(program, signature);
      const description = ts.displayPartsToString(symbol.getDocumentationComment(checker));
      if (!description) return [{ name, reason: "it has no /** JSDoc */ description" }];
      const sideEffect = sideEffectOf(symbol.getJsDocTags(checker));
      return [{ name, description: description.replaceAll("\r", ""), inputSchema, sideEffect }];
    } catch (error) {
      return [{ name, reason: messageOf(error) }];
    }
  });
}

function inputSchemaOf(program: ts.Program, signature: ts.Signature): JsonObject {
  const parameter = signature.parameters[0]?.valueDeclaration;
  if (!parameter || !ts.isParameter(parameter)) return NO_ARGUMENTS;
  if (!parameter.type) throw new Error("its first parameter has no type");

  const checker = program.getTypeChecker();
  const schema = argumentSchema(program, parameter.type);
  const type = checker.getNonNullableType(checker.getTypeFromTypeNode(parameter.type));
  const isObject = (one: ts.Type): boolean =>
    Boolean(one.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)) &&
    !checker.isArrayLikeType(one);
  if (!(type.isUnion() ? type.types : [type]).every(isObject)) {
    throw new Error("its first parameter must be one object that holds all the arguments");
  }
  return { ...schema, type: "object" };
}

function sideEffectOf(tags: ts.JSDocTagInfo[]): SideEffect {
  const tag = tags.find(({ name }) => name.toLowerCase() === "sideeffect");
  if (!tag) return "unknown";
  const word = ts.displayPartsToString(tag.text).trim().toLowerCase();
  if (word === "read" || word === "write" || word === "destructive") return word;
  throw new Error(`@sideEffect must be read, write or destructive, not "${word}"`);
}
