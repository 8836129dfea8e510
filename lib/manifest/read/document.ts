import stripJsonComments from "strip-json-comments";
import { isJsonObject } from "@/lib/platform/json";
import { type Document, decodeFile, type Mistake, readYaml } from "@/lib/platform/reading/document";

const GUARDS = ["access", "approval", "allowIf", "overlay"];

/** YAML reads a value that was forgotten as null, which would lift the guard. */
function findBlankGuard({ file, value, lineOf }: Document, text: string): Mistake | undefined {
  const lines = text.split(/\r\n?|\n/);
  for (const [id, entry] of Object.entries(isJsonObject(value.tools) ? value.tools : {})) {
    for (const key of GUARDS.filter((one) => isJsonObject(entry) && entry[one] === null)) {
      const line = lineOf(["tools", id, key]);
      if (!/^\s*\w+:\s*(#.*)?$/.test(lines[line - 1] ?? "")) continue;
      return { file, line, message: `"${key}" is empty. Give it a value, or null to clear it.` };
    }
  }
  return undefined;
}

export function readDocument(file: string, bytes: Uint8Array): Document | Mistake {
  const text = decodeFile(file, bytes);
  if (typeof text !== "string") return text;
  // VS Code's mcp.json may hold comments. They become spaces, so lines keep their numbers.
  const document = readYaml(
    file,
    /\.jsonc?$/i.test(file) ? stripJsonComments(text) : text,
    "groups",
  );
  if ("message" in document) return document;
  const { value } = document;
  if (isJsonObject(value))
    return findBlankGuard({ ...document, value }, text) ?? { ...document, value };
  const found = value === null ? "The file is empty" : "The file is not a set of keys";
  return { file, line: 1, message: `${found}. Start with sources:, tools:, policies: or agents:.` };
}
