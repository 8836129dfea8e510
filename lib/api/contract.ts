import type { z } from "zod";
import type { ErrorCode } from "@/lib/platform/errors";

/** Who may use a route, besides admin keys and admin operators, who may use all. */
export type Access = "public" | "admin" | "viewer" | "service" | "run";

/** A route's line in the API reference, from which its parsing, types and docs all come. */
export interface Contract {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** With `{name}` for each of `params`. */
  path: string;
  summary: string;
  access: readonly Access[];
  params?: z.ZodType;
  query?: z.ZodType;
  body?: z.ZodType;
  reply: z.ZodType;
  /** The reply is a string, sent as text of this type rather than as JSON. */
  mediaType?: string;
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

type Part = "params" | "query" | "body";

/** What a caller sends. */
export type Sent<C extends Contract, P extends Part> = C[P] extends z.ZodType
  ? z.input<C[P]>
  : undefined;

/** What a handler gets. */
export type Parsed<C extends Contract, P extends Part> = C[P] extends z.ZodType
  ? z.output<C[P]>
  : undefined;

export type Reply<C extends Contract> = z.output<C["reply"]>;
