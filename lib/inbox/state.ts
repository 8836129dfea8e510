import { roomState } from "@/lib/platform/rooms";

interface InboxState {
  /** Resolves to whether the inbox has caught up with the traces. */
  fillInbox?: () => Promise<boolean>;
}

declare module "@/lib/platform/rooms" {
  interface Rooms {
    inbox: InboxState;
  }
}

export const inboxState = roomState("inbox", () => ({}));
