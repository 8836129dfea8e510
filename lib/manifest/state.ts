import { roomState } from "@/lib/platform/rooms";
import type { Reading } from "./read/read-files";

interface ManifestState {
  /** The config file, as this node read it at its start. */
  reading?: Reading;
}

declare module "@/lib/platform/rooms" {
  interface Rooms {
    manifest: ManifestState;
  }
}

export const manifestState = roomState("manifest", () => ({}));
