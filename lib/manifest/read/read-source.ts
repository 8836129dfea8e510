import { existsSync, statSync } from "node:fs";
import { dirname, parse, resolve } from "node:path";
import { accessRuleSchema } from "@/lib/access/rule";
import { isFailure } from "@/lib/platform/errors";
import { canonicalJson, isJsonObject, type Json } from "@/lib/platform/json";
import { about } from "@/lib/platform/reading/check";
import { notOneOf } from "@/lib/platform/reading/plain-words";
import { sourceNameSchema } from "@/lib/platform/schemas";
import type { SourceConfig } from "@/lib/sources/config";
import { findModules } from "@/lib/sources/functions/modules";
import { specFileText } from "@/lib/sources/openapi/files/spec-file-text";
import { functionsFolderSchema, SOURCE_SCHEMAS } from "../file-schema";
import type { Path, SourceEntry } from "../manifest";
import { declare, isValidName, type Reader, readValue, report } from "./reader";
import { expandVariables } from "./variables";

const TYPES = ["mcp", "openapi", "functions"] as const;

function refuseProcess(reader: Reader, name: string, path: Path): undefined {
  const message = `${name} runs a program on the server, so it cannot be applied. Move it to the server's own config file (TOOLCRIB_CONFIG, or toolcrib.yaml where the server starts) and restart.`;
  return report(reader, { path, message });
}

/** Paths are relative to the file that names them. */
function findBeside(reader: Reader, written: string, path: Path): string | undefined {
  const found = resolve(dirname(reader.document.file), written);
  if (existsSync(found)) return found;
  return report(reader, { path, message: `${found} does not exist. Paths start from this file.` });
}

function withPaths(reader: Reader, config: SourceConfig, at: Path): SourceConfig | undefined {
  if (config.type === "functions") {
    const path = findBeside(reader, config.path, [...at, "path"]);
    return path === undefined ? undefined : { ...config, path };
  }
  if ("command" in config) {
    const cwd = findBeside(reader, config.cwd ?? ".", [...at, "cwd"]);
    return cwd === undefined ? undefined : { ...config, cwd };
  }
  if (config.type !== "openapi") return config;
  const { specFile: written, ...rest } = config;
  if ([config.spec, config.specUrl, written].filter((one) => one !== undefined).length !== 1) {
    return report(reader, about(at, "must have exactly one of specUrl, specFile and spec"));
  }
  if (written === undefined) return config;
  const specFile = findBeside(reader, written, [...at, "specFile"]);
  if (specFile === undefined) return undefined;
  if (statSync(specFile).isDirectory()) {
    return report(reader, about([...at, "specFile"], "is a folder. Name the spec's main file"));
  }
  if (reader.onServer) return { ...rest, specFile };
  try {
    return { ...rest, spec: specFileText(specFile) };
  } catch (error) {
    if (!isFailure(error)) throw error;
    return report(reader, { path: [...at, "specFile"], message: `${written}: ${error.message}` });
  }
}

/** A source just as it was exported, with none of its placeholders set, keeps its stored secrets. */
function isAsExported(reader: Reader, name: string, written: Json, at: Path): boolean {
  const exported = reader.exported?.[name];
  if (!isJsonObject(exported) || !isJsonObject(written)) return false;
  const settings = { ...written, access: null };
  if (canonicalJson(settings) !== canonicalJson({ ...exported, access: null })) return false;
  return expandVariables(settings, at, reader.env).used === 0;
}

export function readSource(
  reader: Reader,
  name: string,
  written: Json,
  at: Path,
): SourceEntry | undefined {
  if (!isValidName(reader, sourceNameSchema, name, at)) return undefined;
  const settings = isJsonObject(written) ? written : {};
  const type = TYPES.find((one) => one === settings.type);
  if (settings.type === undefined) {
    return report(reader, about(at, "must have a type. Add type: mcp, openapi or functions"));
  }
  if (!type) return report(reader, about([...at, "type"], notOneOf(settings.type, [...TYPES])));
  if (isAsExported(reader, name, written, at)) {
    if (settings.access === undefined) return {};
    return {
      access: readValue(reader, accessRuleSchema.nullable(), settings.access, [...at, "access"]),
    };
  }
  const kind = type === "mcp" && "command" in settings ? "stdio" : type;
  if (!reader.onServer && (kind === "stdio" || kind === "functions")) {
    return refuseProcess(reader, name, at);
  }
  const parsed = readValue(reader, SOURCE_SCHEMAS[kind], written, at);
  if (!parsed) return undefined;
  const { access, ...stated } = parsed;
  const config = withPaths(reader, stated, at);
  return config && { config, access };
}

/** One source for each module, so that `reporting.*` means the functions of reporting.ts. */
export function readFunctionsFolder(reader: Reader, written: Json): void {
  const at = ["functions"];
  const given = typeof written === "string" ? { path: written } : written;
  const parsed = reader.onServer
    ? readValue(reader, functionsFolderSchema, given, at)
    : refuseProcess(reader, "functions", at);
  const folder = parsed && findBeside(reader, parsed.path, at);
  if (!parsed || !folder) return;
  const { access, ...settings } = parsed;
  const modules = findModules(folder);
  if (modules.length === 0) report(reader, { path: at, message: `${folder} holds no .ts module.` });
  for (const { file } of modules) {
    const name = parse(file).name.toLowerCase();
    const hasOwnEntry = Object.values(reader.manifest.sources).some(
      ({ config }) => config?.type === "functions" && config.path === file,
    );
    if (hasOwnEntry || !isValidName(reader, sourceNameSchema, name, at)) continue;
    const config = { ...settings, type: "functions" as const, path: file };
    declare(reader, ["sources", name], { config, access }, at);
  }
}
