import { keysOf } from "@/lib/platform/json";
import { didYouMean } from "@/lib/platform/reading/did-you-mean";
import {
  isNamedAt,
  isRequiredAt,
  namedProperties,
  placeAround,
} from "@/lib/platform/schema-places";
import { withoutProperties } from "@/lib/platform/without-properties";
import { type ToolDefinition, withoutOverlay } from "./definition";
import type { Overlay } from "./overlay";

export interface Misfit {
  field: "pinned" | "hidden";
  pointer: string;
  message: string;
}

/** The arguments that are not the model's to give. */
export function withheldBy({ pinned = {}, hidden = [] }: Overlay): string[] {
  return [...Object.keys(pinned), ...hidden];
}

/** Without what changes nothing, so that overlays that do the same make the same version. */
export function essenceOf(overlay: Overlay | null | undefined): Overlay | undefined {
  const { description, pinned = {}, hidden = [], select, strict } = overlay ?? {};
  const essence = {
    ...(description && { description }),
    ...(Object.keys(pinned).length > 0 && { pinned }),
    ...(hidden.length > 0 && { hidden: [...new Set(hidden)].sort() }),
    ...(select && { select }),
    ...(strict && { strict }),
  };
  return Object.keys(essence).length > 0 ? essence : undefined;
}

/** With this overlay in place of any that it has. */
export function withOverlay(definition: ToolDefinition, given: Overlay | null): ToolDefinition {
  const plain = withoutOverlay(definition);
  const overlay = essenceOf(given);
  if (!overlay) return plain;
  const { sideEffect, binding, ...listed } = plain;
  return {
    description: overlay.description ?? listed.description,
    inputSchema: withoutProperties(listed.inputSchema, withheldBy(overlay).sort().map(keysOf)),
    // A projection has another shape.
    outputSchema: overlay.select ? undefined : listed.outputSchema,
    sideEffect,
    binding,
    overlay,
    listed,
  };
}

/** Why the overlay cannot be laid over this definition, if it cannot. */
export function misfitsOf(definition: ToolDefinition, overlay: Overlay | null): Misfit[] {
  const { inputSchema: schema } = withoutOverlay(definition);
  const { pinned = {}, hidden = [] } = overlay ?? {};
  function faultOf(field: Misfit["field"], pointer: string): string | undefined {
    const keys = keysOf(pointer);
    const [place, name = ""] = [placeAround(schema, keys), keys.at(-1)];
    if (!isNamedAt(place, name)) {
      const known = namedProperties(schema);
      const elsewhere = known.filter((one) => one.name === name).map((one) => one.pointer);
      const near = elsewhere[0]
        ? `Did you mean "${elsewhere[0]}"?`
        : didYouMean(
            pointer,
            known.map((one) => one.pointer),
          );
      return `is not an argument of this tool.${near ? ` ${near}` : ""}`;
    }
    const outer = withheldBy({ pinned, hidden }).find((one) => pointer.startsWith(`${one}/`));
    if (outer) return `lies within ${outer}, which is pinned or hidden as a whole.`;
    if (field === "pinned") return undefined;
    if (Object.hasOwn(pinned, pointer)) return "is pinned, which hides it already.";
    return isRequiredAt(place, name)
      ? "is required, so it can be pinned but not hidden."
      : undefined;
  }
  const misfitsIn = (field: Misfit["field"], pointers: string[]): Misfit[] =>
    pointers.flatMap((pointer) => {
      const fault = faultOf(field, pointer);
      return fault ? { field, pointer, message: `${pointer} ${fault}` } : [];
    });
  return [...misfitsIn("pinned", Object.keys(pinned)), ...misfitsIn("hidden", hidden)];
}

/** Whether a version with the overlay `held` would let through a call that `wanted` does not. */
export function isLaxer(held: Overlay | undefined, wanted: Overlay | null): boolean {
  const { pinned = {}, hidden = [], strict = false } = wanted ?? {};
  return (
    (strict && !held?.strict) ||
    hidden.some((pointer) => !held?.hidden?.includes(pointer)) ||
    Object.entries(pinned).some(([pointer, value]) => held?.pinned?.[pointer] !== value)
  );
}
