import type { Platform } from "@/lib/platform/platform";
import { liveIndex } from "./live/live-index";

export interface DiscoveryHealth {
  status: "ok" | "degraded";
  ranker: "hybrid" | "lexical";
  model: string | null;
  /** Versions that this node finds by their words, and not yet by their meaning. */
  pending: number;
  reason?: string;
}

/** A model that is off or still loading is no fault; one that was wanted and failed is. */
export function discoveryHealth(ctx: Platform): DiscoveryHealth {
  const { model, unread, pending } = liveIndex(ctx);
  const health = { status: "ok", model: model.name, pending: unread.size + pending.size } as const;
  switch (model.state.status) {
    case "ready":
      return { ...health, ranker: "hybrid" };
    case "off":
      return { ...health, ranker: "lexical" };
    case "loading":
      return { ...health, ranker: "lexical", reason: "The embedding model is loading." };
    case "unavailable":
      return { ...health, status: "degraded", ranker: "lexical", reason: model.state.reason };
  }
}
