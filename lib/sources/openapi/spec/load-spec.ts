import { Failure } from "@/lib/platform/errors";
import { stringifyJson } from "@/lib/platform/json";
import type { OpenApiSource } from "@/lib/sources/config";
import { nestedTooDeep } from "./limits";

export function requireOneSpec({ spec, specUrl, specFile }: OpenApiSource): void {
  const given = Object.entries({ spec, specUrl, specFile })
    .filter(([, value]) => value !== undefined)
    .map(([field]) => `"${field}"`);
  if (given.length === 1) return;
  throw new Failure(
    "invalid_source",
    given.length === 0
      ? 'An OpenAPI source needs "spec" or "specUrl".'
      : `Give only one of ${given.join(" and ")}.`,
  );
}

export function inlineSpecText({ spec }: OpenApiSource): string {
  try {
    return typeof spec === "string" ? spec : stringifyJson(spec);
  } catch {
    throw nestedTooDeep();
  }
}
