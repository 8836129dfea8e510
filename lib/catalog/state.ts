import { boundedCache, type Cache } from "@/lib/platform/cache";
import { roomState } from "@/lib/platform/rooms";
import type { ToolDefinition } from "./definition";
import type { Mirror } from "./mirror";

interface CatalogState {
  mirrored?: { mirror: Mirror; catchUp(): Promise<void> };
  /** By digest, and bounded by their characters. */
  definitions: Cache<string, ToolDefinition>;
}

declare module "@/lib/platform/rooms" {
  interface Rooms {
    catalog: CatalogState;
  }
}

export const catalogState = roomState("catalog", () => ({
  definitions: boundedCache("definitions", { maxSize: 16_000_000 }),
}));
