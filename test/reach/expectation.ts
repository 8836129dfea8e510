import type { CallerName, Things, World } from "./world";

/** A path under /api/v1 unless it begins with a slash, and a body. */
export type Request = [path: string, body?: unknown];

/** What a route should do, written from the manual and never from its contract. */
export interface Expectation {
  /** Who gets an answer. Everyone else is refused. */
  who: CallerName[];
  /**
   * Valid requests. Each is also sent with one of its things at a time swapped for another team's or
   * tenant's, and for one that does not exist, which a caller with that limit must be refused.
   */
  // biome-ignore lint/suspicious/noExplicitAny: each route's `ready` makes its own
  ask: ((things: Things, made: any, world: World) => Request)[];
  /** Valid requests that name nothing of another's, and are still not for owners. */
  notForOwners?: Request[];
  /** Makes what a request uses up. It runs before each that is to be answered. */
  ready?: (world: World, caller: CallerName, things: Things) => Promise<unknown>;
  /** An admin's reply shows another team or tenant, so the walk does see it being cut down. */
  cuts?: true;
}

export const ADMINS: CallerName[] = ["adminKey", "admin"];
export const READERS: CallerName[] = [...ADMINS, "viewer"];
export const OWNERS: CallerName[] = ["owner", "sourceKey"];
export const SESSIONS: CallerName[] = ["viewer", "owner", "admin"];
export const PRODUCTS: CallerName[] = ["serviceKey", "tenantKey"];
export const EDITORS = [...ADMINS, ...OWNERS];
export const OPERATORS = [...READERS, ...OWNERS];
export const EVERYONE: CallerName[] = [
  ...OPERATORS,
  ...PRODUCTS,
  "anonymous",
  "runToken",
  "jwt",
  "personalKey",
  "user",
  "accessToken",
];

export function open(who: CallerName[], ...ask: Expectation["ask"]): Expectation {
  return { who, ask };
}
