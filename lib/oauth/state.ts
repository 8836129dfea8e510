import type Provider from "oidc-provider";
import { roomState } from "@/lib/platform/rooms";

interface OauthState {
  provider?: Promise<Provider>;
}

declare module "@/lib/platform/rooms" {
  interface Rooms {
    oauth: OauthState;
  }
}

export const oauthState = roomState("oauth", () => ({}));
