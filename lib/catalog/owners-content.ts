import type { Tool } from "@/lib/platform/generated/client";
import type { Platform } from "@/lib/platform/platform";
import { raiseAlert, resolveAlerts } from "./alerts";
import { misfitsOf, withOverlay } from "./apply-overlay";
import { type SideEffect, type ToolDefinition, withoutOverlay } from "./definition";
import { digestOf } from "./digest";
import type { Overlay } from "./overlay";

/** What an owner decides that is part of a version. Without a class, the definition's own stays. */
export interface OwnersPart {
  sideEffect: SideEffect | null;
  overlay: Overlay | null;
}

export interface Content {
  definition: ToolDefinition;
  digest: string;
  /** Set if the overlay does not fit. The definition is then without it, and must never run. */
  misfit?: string;
}

export function contentOf(toolId: string, from: ToolDefinition, owners: OwnersPart): Content {
  const plain = { ...withoutOverlay(from), sideEffect: owners.sideEffect ?? from.sideEffect };
  const [misfit] = misfitsOf(plain, owners.overlay);
  const definition = misfit ? plain : withOverlay(plain, owners.overlay);
  return { definition, digest: digestOf(toolId, definition), misfit: misfit?.message };
}

/** Whether the source lists this very definition, whatever an owner has made of it. */
export function isListed(tool: Tool, definition: ToolDefinition): boolean {
  const asListed = { ...withoutOverlay(definition), sideEffect: tool.listedSideEffect };
  return digestOf(tool.id, asListed) === tool.listedDigest;
}

/** Opens the tool's alert, or closes it. */
export function reportFit(ctx: Platform, toolId: string, misfit?: string): Promise<void> {
  if (!misfit) return resolveAlerts(ctx, ["overlay_misfit"], toolId);
  const message = `${toolId} is out of service until its overlay is mended. ${misfit}`;
  return raiseAlert(ctx, "overlay_misfit", toolId, message);
}
