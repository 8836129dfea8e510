import type { JWTVerifyGetKey } from "jose";
import { roomState } from "@/lib/platform/rooms";

interface IdentityState {
  issuerKeys?: JWTVerifyGetKey;
}

declare module "@/lib/platform/rooms" {
  interface Rooms {
    identity: IdentityState;
  }
}

export const identityState = roomState("identity", () => ({}));
