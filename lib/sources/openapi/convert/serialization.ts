import type { JsonObject } from "@/lib/platform/json";
import type { ParameterLocation, Serialization, Style } from "../placement";
import { flagAt, type Spec } from "../spec/spec";

const DELIMITED: Style[] = ["spaceDelimited", "pipeDelimited", "tabDelimited"];
/** The styles that each location can carry, its default first. */
const STYLES_IN: Record<ParameterLocation, [Style, ...Style[]]> = {
  path: ["simple", "label", "matrix", ...DELIMITED],
  query: ["form", "deepObject", ...DELIMITED],
  header: ["simple", ...DELIMITED],
  cookie: ["form", "cookie"],
};

/** Reads `style`, `explode` and `allowReserved`, of a parameter or of a form field's encoding. */
export function serializationOf(
  spec: Spec,
  fields: JsonObject,
  location: ParameterLocation,
): Serialization {
  const allowed = STYLES_IN[location];
  const style = allowed.find((one) => one === fields.style) ?? allowed[0];
  // 3.2 extends it from the query to all that is percent-encoded.
  const mayKeepReserved =
    location === "query" || (spec.minor >= 2 && location !== "header" && style !== "cookie");
  return {
    style,
    explode: flagAt(fields.explode) ?? (style === "form" || style === "cookie"),
    ...(mayKeepReserved && flagAt(fields.allowReserved) && { allowReserved: true }),
  };
}
