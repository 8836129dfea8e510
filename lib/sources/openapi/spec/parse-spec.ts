import { Failure } from "@/lib/platform/errors";
import { isJsonObject, type Json } from "@/lib/platform/json";
import { cutText } from "@/lib/platform/text";
import type { Tally } from "./limits";
import { parseFile, type SpecFile, Unreadable, Unrelated } from "./parse-file";
import { type Spec, textAt } from "./spec";

/** Reads a spec's main file, or throws `invalid_source` with the cause. */
export function parseSpec(file: SpecFile, tally: Tally): Spec {
  const root = parseRoot(file, tally);
  if (!isJsonObject(root)) throw notASpec("it is not a JSON or YAML object");
  const version = textAt(root.openapi ?? root.swagger ?? root.swaggerVersion);
  if (!version) throw notASpec('it has no "openapi" or "swagger" field');
  const [, major, minor = 0] = /^([23])(?:\.(\d*)|$)/.exec(version) ?? [];
  if (!major) {
    throw invalid(`The spec's version is "${cutText(version, 20)}". Use OpenAPI 2.0 to 3.2.`);
  }
  if (root.paths != null && !isJsonObject(root.paths)) {
    throw notASpec('its "paths" is not an object');
  }
  if (root.paths === undefined && !root.webhooks && !root.components) {
    throw notASpec('it has no "paths"');
  }
  return major === "2" ? { major: 2, minor: 0, root } : { major: 3, minor: Number(minor), root };
}

function parseRoot(file: SpecFile, tally: Tally): Json {
  try {
    return parseFile(file, tally);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    throw error instanceof Unrelated
      ? notASpec(`it ${error.message}`)
      : invalid(`The spec ${error.message}.`);
  }
}

function notASpec(why: string): Failure {
  return invalid(`This is not an OpenAPI spec: ${why}.`);
}

function invalid(message: string): Failure {
  return new Failure("invalid_source", message);
}
