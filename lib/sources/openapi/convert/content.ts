import type { Json, JsonObject } from "@/lib/platform/json";
import { dereference, dereferenceIfAble } from "../spec/references";
import { objectAt, type Spec } from "../spec/spec";
import type { Operation } from "./operations";
import { upgradeResponse } from "./swagger";

/** An entry of a `content` map. Before 3.2 a `$ref` there was a slip, which costs no operation. */
export function mediaAt(spec: Spec, value: Json | undefined): JsonObject {
  return spec.minor >= 2 ? dereference(spec, value) : dereferenceIfAble(spec, value);
}

/** The `content` map of each response whose status `matches`. */
export function responseContents(spec: Spec, operation: Operation, matches: RegExp): JsonObject[] {
  return Object.entries(objectAt(operation.fields.responses))
    .filter(([status]) => matches.test(status))
    .map(([, value]) => {
      const response = dereference(spec, value);
      const { content } = spec.major === 2 ? upgradeResponse(spec, operation, response) : response;
      return objectAt(content);
    });
}
