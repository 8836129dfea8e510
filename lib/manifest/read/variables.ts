import { isJsonObject, type Json } from "@/lib/platform/json";
import { didYouMean } from "@/lib/platform/reading/did-you-mean";
import type { Path, Problem } from "../manifest";

export type Env = Record<string, string | undefined>;

/** An entry's prose, spec and projection stay as written, so that no secret reaches a model. */
const LITERAL_PATHS = new Set([
  ...["system_prompt", "description", "card", "spec"],
  ...["overlay.description", "overlay.select"],
]);
const REFERENCE = /\$(\$?)\{([^}]*)\}/g;
const VARIABLE = /^(?:env:)?([A-Za-z_]\w*)(?::-(.*))?$/s;

function mapStrings(value: Json, path: Path, map: (text: string, path: Path) => string): Json {
  if (LITERAL_PATHS.has(path.join("."))) return value;
  if (typeof value === "string") return map(value, path);
  if (Array.isArray(value)) return value.map((one, at) => mapStrings(one, [...path, at], map));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, one]) => [key, mapStrings(one, [...path, key], map)]),
  );
}

/** Fills in `${NAME}`, `${NAME:-default}` and `${env:NAME}`. `$${` stands for `${` itself. */
export function expandVariables(
  written: Json,
  base: Path,
  env: Env,
): { value: Json; problems: Problem[]; used: number } {
  const problems: Problem[] = [];
  let used = 0;
  const value = mapStrings(written, [], (text, path) =>
    text.replace(REFERENCE, (whole, escaped: string, inside: string) => {
      if (escaped) return whole.slice(1);
      const [, name, fallback] = VARIABLE.exec(inside) ?? [];
      // A value that was read from a file, or a Windows one, ends in a line break.
      const found = name && Object.hasOwn(env, name) && env[name]?.replace(/[\r\n]+$/, "");
      if (found) used++;
      if (found || fallback !== undefined) return found || (fallback ?? "");
      const others = Object.keys(env).filter((other) => env[other]);
      const message = name
        ? `${name} is not set. ${didYouMean(name, others) ?? "Set it in the environment."}`
        : `${whole} is not an environment variable. Write \${NAME}, or $${whole} for the text itself.`;
      problems.push({ path: [...base, ...path], message });
      return whole;
    }),
  );
  return { value, problems, used };
}

/** Makes a value come through `expandVariables` unchanged. */
export function escapeVariables(value: Json): Json {
  return mapStrings(value, [], (text) => text.replace(/\$\{[^}]*\}/g, (whole) => `$${whole}`));
}
