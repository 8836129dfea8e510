import type { JsonObject } from "@/lib/platform/json";
import type { Placement } from "../placement";

/** One top-level argument of a tool. */
export interface Argument {
  name: string;
  required: boolean;
  description: string;
  /** Ours, on how to write it. It follows the description and is never cut. */
  note?: string;
  /** JSON Schema 2020-12, with the `$defs` it needs. */
  schema: JsonObject;
  placement: Placement;
}
