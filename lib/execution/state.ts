import type { JWK } from "jose";
import { boundedCache, type Cache } from "@/lib/platform/cache";
import type { Validator } from "@/lib/platform/json-schema";
import { roomState } from "@/lib/platform/rooms";
import type { InFlight } from "./in-flight";
import type { FitThread } from "./results/fit-thread";

interface ExecutionState {
  /** By digest. */
  validators: Cache<string, Validator>;
  /** What verifies a `Toolcrib-Context`. */
  publicKey?: Promise<JWK>;
  /** By source name, for as long as it has a call in flight. */
  inFlight: Map<string, InFlight>;
  fitting: FitThread;
}

declare module "@/lib/platform/rooms" {
  interface Rooms {
    execution: ExecutionState;
  }
}

export const executionState = roomState("execution", () => ({
  validators: boundedCache("validators", { max: 1000 }),
  inFlight: new Map(),
  fitting: { last: Promise.resolve(), tenants: new Map() },
}));
