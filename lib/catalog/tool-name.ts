import { type Reach, reachesSource } from "@/lib/identity/reach";
import { sha256 } from "@/lib/platform/json";

const MAX_LENGTH = 64;
const HASH_LENGTH = 10;

/** The name a model sees. It depends on the id alone, so other tools never change it. */
export function modelName(toolId: string): string {
  // A source's name holds no dot, so the first one ends it.
  const plain = toolId.replace(".", "__");
  if (/^[\w-]+$/.test(plain) && plain.length <= MAX_LENGTH) return plain;
  const cleaned = plain.replace(/[^\w-]+/g, "_").slice(0, MAX_LENGTH - HASH_LENGTH - 1);
  return `${cleaned}_${sha256(toolId).slice(0, HASH_LENGTH)}`;
}

export function sourceOf(toolId: string): string {
  return toolId.split(".", 1)[0] ?? "";
}

export function reachesTool(reach: Reach, toolId: string): boolean {
  return reachesSource(reach, sourceOf(toolId));
}
