import { mergeEdits } from "@/components/drafts/changes";
import type { Overlay } from "@/lib/catalog/overlay";

/** The values that need no typing, by their CEL. */
export const PRESETS = {
  "principal.userId": "The user's id",
  "principal.tenantId": "The tenant's id",
  true: "True",
  false: "False",
};

export interface PinDraft {
  id: number;
  pointer: string;
  /** Empty until one is chosen. */
  kind: keyof typeof PRESETS | "text" | "number" | "cel" | "";
  /** The text, number or expression. */
  typed: string;
}

export interface OverlayDraft {
  description: string;
  pins: PinDraft[];
  hidden: string[];
  select: string;
  strict: boolean;
}

export const LABELS = {
  description: "Description",
  pinned: "Pinned arguments",
  hidden: "Hidden arguments",
  select: "Default select",
  strict: "Strict",
};

const NUMBER = /^-?\d+(\.\d+)?$/;
/** A text in which only quotes and backslashes are escaped, which CEL and JSON read alike. */
const PLAIN_TEXT = /^"(?:[^"\\\p{Cc}]|\\["\\])*"$/u;

function choiceOf(cel: string): Pick<PinDraft, "kind" | "typed"> {
  if (Object.hasOwn(PRESETS, cel)) return { kind: cel as keyof typeof PRESETS, typed: "" };
  if (PLAIN_TEXT.test(cel)) return { kind: "text", typed: JSON.parse(cel) };
  return { kind: NUMBER.test(cel) ? "number" : "cel", typed: cel };
}

export function celOf({ kind, typed }: PinDraft): string {
  if (kind === "text") return JSON.stringify(typed);
  return kind === "number" || kind === "cel" ? typed : kind;
}

/** `owner` is taken for `/owner`. */
export function pointerOf({ pointer }: { pointer: string }): string {
  return pointer.trim().replace(/^(?=[^/])/, "/");
}

/** Whether the argument, or one that it lies within, is among these. */
export function isCoveredBy(pointers: string[], pointer: string): boolean {
  return pointers.some((one) => one !== "" && `${pointer}/`.startsWith(`${one}/`));
}

export function draftOf(overlay: Overlay | null | undefined): OverlayDraft {
  const { description = "", pinned = {}, hidden = [], select = "", strict = false } = overlay ?? {};
  const pins = Object.entries(pinned).map(([pointer, cel], id) => ({
    id,
    pointer,
    ...choiceOf(cel),
  }));
  return { description, pins, hidden, select, strict };
}

/** A pin that is half filled in stays, so that saving is refused and does not drop it in silence. */
export function overlayOf(draft: OverlayDraft): Overlay {
  const pinned = draft.pins
    .map((pin) => [pointerOf(pin), celOf(pin)])
    .filter((pin) => pin.join(""));
  const fields = Object.entries({
    description: draft.description.trim(),
    pinned: pinned.length > 0 && Object.fromEntries(pinned),
    hidden: draft.hidden.length > 0 && draft.hidden.toSorted(),
    select: draft.select.trim(),
    strict: draft.strict,
  });
  return Object.fromEntries(fields.filter(([, value]) => value));
}

/** The overlay less the pins that are still being written, which are no mistake yet. */
export function previewedOf(draft: OverlayDraft): Overlay {
  const pins = draft.pins.filter((pin) => pointerOf(pin).length > 1 && celOf(pin).trim());
  return overlayOf({ ...draft, pins });
}

/** An absent list counts as an empty one, so that dropping the last pin keeps another's new one. */
export function mergeDrafts(
  base: OverlayDraft,
  mine: OverlayDraft,
  theirs: OverlayDraft,
): OverlayDraft {
  const whole = (draft: OverlayDraft): Overlay => ({ pinned: {}, hidden: [], ...overlayOf(draft) });
  return draftOf(mergeEdits(whole(base), whole(mine), whole(theirs)));
}
