import type { z } from "zod";
import type { Reach } from "@/lib/identity/reach";
import type { ErrorCode } from "@/lib/platform/errors";

/**
 * Who may use a route, besides admin keys, admins and owners, whom only their reach limits. A route
 * for `user` takes a signed-in user's cookie and nothing else, not even an admin's key.
 */
export type Access = "public" | "admin" | "viewer" | "service" | "run" | "user";

type Part = "params" | "query" | "body";

/** What a field of a request can name. `lib/api/holders.ts` knows whose each is. */
export type Noun =
  | "source"
  | "tool"
  | "pointedTool"
  | "tenant"
  | "principalToken"
  | "run"
  | "ownRun"
  | "loggedRun"
  | "approval"
  | "authorization"
  | "inboxItem";

/** How a route stays within one kind of limit. With no field, it touches nothing of the kind. */
export interface Bounds {
  /** Fields that name one or many, each of which must be in reach. A path goes through lists. */
  names?: Record<`${Part}.${string}`, Noun>;
  /** Fields that may have only these values. With none, the field must be left out. */
  only?: Record<`${Part}.${string}`, readonly string[]>;
  /** A key with this limit is refused, and a person's console session is not. */
  sessionOnly?: true;
  /** Its verb leaves out what `ctx.reach` does. */
  narrows?: true;
}

/** The commonest bounds: of a route under a source's path, under a tool's, and of a listing. */
export const OWN_SOURCE = { names: { "params.name": "source" } } as const satisfies Bounds;
export const OWN_TOOL = { names: { "params.id": "tool" } } as const satisfies Bounds;
export const NARROWED = { narrows: true } as const satisfies Bounds;

/** A route's line in the API reference, from which its parsing, types and docs all come. */
export interface Contract {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** With `{name}` for each of `params`. */
  path: string;
  summary: string;
  /** What a caller must know that no single field says. An empty line starts a paragraph. */
  description?: string;
  access: readonly Access[];
  /** A caller who is limited to some sources or tenants is refused, unless that limit is here. */
  reach: { [Limit in keyof Reach]?: Bounds };
  params?: z.ZodType;
  query?: z.ZodType;
  body?: z.ZodType;
  reply: z.ZodType;
  /** The reply is a string, sent as text of this type rather than as JSON. */
  mediaType?: string;
  /** That text is a stream, which a browser saves under this name. */
  download?: string;
  /** Each request is a row in the log of calls, also if it is malformed. */
  isCall?: true;
  /** What it can fail with, beyond a bad request, a wrong key and an unknown id. For the reference. */
  failures?: readonly ErrorCode[];
  /** 200 unless given. */
  status?: 201;
  /** Replies whose `status` field has this value are sent as 202. */
  acceptedStatus?: string;
  /** The body holds someone else's document, such as a spec, and gets the larger limits. */
  largeBody?: boolean;
  /** A model may have written the body, so it is repaired. Never where leaving out grants more. */
  fromModel?: boolean;
  /** It is an editable record's own route: replies carry an `ETag`, and changes heed `If-Match`. */
  tagged?: true;
  /** A node with TOOLCRIB_ROLE=discovery serves it. */
  discovery?: boolean;
}

export function contract<const C extends Contract>(declared: C): C {
  return declared;
}

/** What a caller sends. */
export type Sent<C extends Contract, P extends Part> = C[P] extends z.ZodType
  ? z.input<C[P]>
  : undefined;

/** What a handler gets. */
export type Parsed<C extends Contract, P extends Part> = C[P] extends z.ZodType
  ? z.output<C[P]>
  : undefined;

export type Reply<C extends Contract> = z.output<C["reply"]>;
