import { Failure } from "./errors";
import { canonicalJson, sha256 } from "./json";

/** What a change takes for granted, from `If-Match` and `If-None-Match`. `*` is any tag. */
export interface Expected {
  oneOf?: string[];
  noneOf?: string[];
}

/** A record with the tag of its state, which a route sends as the `ETag` header. */
export type Tagged<T> = T & { etag: string };

/** `editable` holds all that an operator can edit and nothing else, so a sync makes no form stale. */
export function etagOf(editable: unknown): string {
  return `"${sha256(canonicalJson(editable)).slice(0, 32)}"`;
}

/** Call it under the lock of the change. `etag` is undefined for what does not exist. */
export function requireExpected(
  { oneOf, noneOf }: Expected,
  what: string,
  etag: string | undefined,
): void {
  const holds = (tags: string[]): boolean =>
    etag !== undefined && (tags.includes("*") || tags.includes(etag));
  if (noneOf && holds(noneOf)) {
    throw new Failure("stale", `${what} exists already. Edit that one, or choose another name.`);
  }
  if (oneOf && !holds(oneOf)) {
    const message = etag
      ? `${what} was changed since you read it, so this change was not made. Read it again first.`
      : `${what} no longer exists, so this change was not made.`;
    throw new Failure("stale", message);
  }
}
