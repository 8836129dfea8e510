import type { Json, JsonObject } from "@/lib/platform/json";
import { dereferenceIfAble } from "../spec/references";
import { type Spec, textAt } from "../spec/spec";
import type { Slot } from "./options";

const RESERVED_HEADERS = [
  // OpenAPI says to ignore parameters of these names.
  "accept",
  "authorization",
  "content-type",
  // Ours.
  "idempotency-key",
  "toolcrib-context",
  "traceparent",
  // The transport's.
  "accept-encoding",
  "connection",
  "content-length",
  "cookie",
  "expect",
  "host",
  "keep-alive",
  "proxy-authorization",
  "te",
  "trailer",
  "transfer-encoding",
  "upgrade",
  // These would let an argument choose another route or method.
  "x-forwarded-host",
  "x-http-method",
  "x-http-method-override",
  "x-method-override",
  "x-original-url",
  "x-rewrite-url",
];

/** Tells the places that no argument may fill: configured ones, credentials and our own. */
export function reservedSlots(spec: Spec, configured: Slot[]): (slot: Slot) => boolean {
  const read = (value: Json | undefined): JsonObject => dereferenceIfAble(spec, value);
  const schemes = read(spec.root.securityDefinitions ?? read(spec.root.components).securitySchemes);
  const apiKeys = Object.values(schemes)
    .map(read)
    .filter((scheme) => scheme.type === "apiKey");
  const reserved = new Set([
    ...RESERVED_HEADERS.map((name) => slotKey("header", name)),
    ...configured.map((slot) => slotKey(slot.in, slot.name)),
    ...apiKeys.map((scheme) => slotKey(textAt(scheme.in), textAt(scheme.name))),
  ]);
  return (slot) => reserved.has(slotKey(slot.in, slot.name));
}

/** Equal for two parameters that are the same one. */
export function slotKey(location: string, name: string): string {
  return `${location} ${location === "header" ? name.toLowerCase() : name}`;
}
