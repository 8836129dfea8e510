import type { Skipped } from "@/lib/catalog/digest-listing";
import { Failure } from "@/lib/platform/errors";
import { isJsonObject, type Json, type JsonObject } from "@/lib/platform/json";
import { prose } from "../spec/prose";
import { dereference, follow } from "../spec/references";
import { objectAt, type Spec, Unusable } from "../spec/spec";
import { isToken } from "../token";

const METHODS = new Set("get put post delete options head patch trace query".split(" "));

export interface Operation {
  /** As it is sent. */
  method: string;
  path: string;
  fields: JsonObject;
  pathItem: JsonObject;
}

export function findOperations(spec: Spec): { operations: Operation[]; skipped: Skipped[] } {
  const operations: Operation[] = [];
  const skipped: Skipped[] = [];

  function unlessUnusable(name: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof Unusable)) throw error;
      skipped.push({ name, reason: error.message });
    }
  }

  for (const [path, item] of Object.entries(pathsOf(spec))) {
    if (path.startsWith("x-")) continue;
    unlessUnusable(path, () => {
      const pathItem = dereference(spec, item);
      const seen = new Set<string>();
      for (const [method, written] of methodsOf(spec, pathItem)) {
        unlessUnusable(`${method} ${path}`, () => {
          if (!isToken(method)) throw new Unusable("its method is not a valid HTTP method");
          if (seen.has(method)) throw new Unusable("its path has this method twice");
          seen.add(method);
          if (!isJsonObject(written)) throw new Unusable("the operation is not an object");
          operations.push({ method, path, fields: dereference(spec, written), pathItem });
        });
      }
    });
  }
  return { operations, skipped };
}

function pathsOf(spec: Spec): JsonObject {
  try {
    return objectAt(follow(spec, spec.root.paths));
  } catch (error) {
    if (!(error instanceof Unusable)) throw error;
    const reason = prose(error.message, 500);
    throw new Failure("invalid_source", `The spec's "paths" cannot be read: ${reason}.`);
  }
}

/** A method under `additionalOperations` is sent as written, unless it is one that has a field. */
function methodsOf(spec: Spec, pathItem: JsonObject): [string, Json][] {
  const isFixed = (key: string): boolean => METHODS.has(key.toLowerCase());
  return [
    ...Object.entries(pathItem).filter(([key]) => isFixed(key)),
    ...Object.entries(objectAt(follow(spec, pathItem.additionalOperations))),
  ].map(([key, fields]) => [isFixed(key) ? key.toUpperCase() : key, fields]);
}
