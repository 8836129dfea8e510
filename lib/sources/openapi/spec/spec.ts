import { isJsonNumber, isJsonObject, type Json, type JsonObject } from "@/lib/platform/json";

export interface Spec {
  /** Swagger 2.0, or OpenAPI 3.x. */
  major: 2 | 3;
  /** The x of 3.x, and 0 for Swagger. */
  minor: number;
  root: JsonObject;
}

// Real specs break their own schema all the time, so a part of the wrong type reads as absent.

export function objectAt(value: Json | undefined): JsonObject {
  return isJsonObject(value) ? value : {};
}

export function listAt(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

export function stringsAt(value: Json | undefined): string[] {
  return listAt(value).filter((item) => typeof item === "string");
}

/** YAML reads an unquoted `404` as a number, where its author meant text. */
export function textAt(value: Json | undefined): string {
  return typeof value === "string" || isJsonNumber(value) ? String(value) : "";
}

/** Generators quote `"true"` as they do numbers. */
export function flagAt(value: Json | undefined): boolean | undefined {
  if (value === "true" || value === "false") return value === "true";
  return typeof value === "boolean" ? value : undefined;
}

/** A fault that costs one operation; the message is the reason it is skipped. */
export class Unusable extends Error {}
