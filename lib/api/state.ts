import type { Gauge } from "prom-client";
import type { JsonObject } from "@/lib/platform/json";
import { roomState } from "@/lib/platform/rooms";

interface ApiState {
  gauges?: Map<string, Gauge>;
  openApiDocument?: JsonObject;
}

declare module "@/lib/platform/rooms" {
  interface Rooms {
    api: ApiState;
  }
}

export const apiState = roomState("api", () => ({}));
