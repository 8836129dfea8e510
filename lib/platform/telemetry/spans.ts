import type { Platform } from "../platform";
import { platformState } from "../state";

export type SpanAttributes = Record<string, string | number | undefined>;

export interface Span {
  /** Names this span as the parent of another, here or at a backend. */
  traceparent: string;
  /** `name` replaces the first, if the work has shown a better one. */
  end(attributes: SpanAttributes, failed: boolean, name?: string): void;
}

export interface SpanStart {
  name: string;
  kind: "request" | "stage" | "dispatch";
  /** The parent's `traceparent`. */
  parent: string | undefined;
  /** The `traceparent` of a related span that is not the parent. */
  link?: string;
  /** For work that is already done. */
  elapsedMs?: number;
}

export interface SpanExporter {
  start(span: SpanStart): Span;
  close(): Promise<void>;
}

const TRACEPARENT = /^00-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}$/;

/** What a caller sent, if it is a valid W3C `traceparent`. */
export function readTraceparent(sent: unknown): string | undefined {
  return typeof sent === "string" && TRACEPARENT.test(sent) ? sent : undefined;
}

export function traceIdOf(traceparent: string): string {
  return traceparent.slice(3, 35);
}

/** For a node's start, before any span. */
export function exportSpansTo(ctx: Platform, exporter: SpanExporter): void {
  platformState(ctx).spanExporter = exporter;
  ctx.onClose(() => exporter.close());
}

/** Undefined, at no cost, on a node that exports no spans. */
export function startSpan(ctx: Platform, span: SpanStart): Span | undefined {
  return platformState(ctx).spanExporter?.start(span);
}
