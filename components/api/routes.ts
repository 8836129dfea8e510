// Types only: neither the contracts nor zod reach the browser.
import type { z } from "zod";
import type { Reply as ReplyOf, Sent } from "@/lib/api/contract";
import type { contracts } from "@/lib/api/contracts";
import type { Tagged } from "@/lib/platform/edits";

type Declared = (typeof contracts)[keyof typeof contracts];
type ByRoute = { [C in Declared as `${C["method"]} ${C["path"]}`]: C };

/** A route as the API reference writes it, such as `GET /api/v1/tools/{id}`. */
export type Route = keyof ByRoute;

/** The routes of an editable record, whose replies carry an `ETag`. */
export type TaggedRoute = { [R in Route]: ByRoute[R] extends { tagged: true } ? R : never }[Route];

export type Reply<R extends Route> = R extends TaggedRoute
  ? Tagged<ReplyOf<ByRoute[R]>>
  : ReplyOf<ByRoute[R]>;
export type Body<R extends Route> = Sent<ByRoute[R], "body">;

/** One row of a listing. */
export type Item<R extends Route> = Reply<R> extends { items: (infer Row)[] } ? Row : never;

type ParamsPart<C> = C extends { params: z.ZodType } ? { params: z.output<C["params"]> } : unknown;

// Parsed types, since a query schema takes `unknown` wherever it coerces. Null is how nuqs says unset.
type Query<Parsed> = { [Name in keyof Parsed]?: AsSent<Parsed[Name]> | null };
type AsSent<Value> = Value extends Date ? string : Value;
type QueryPart<C> = C extends { query: z.ZodType }
  ? { query?: Query<z.output<C["query"]>> }
  : unknown;

type BodyPart<C> = C extends { body: z.ZodType } ? { body: z.input<C["body"]> } : unknown;

interface Condition {
  /** The change is refused unless the record still has this tag or, for null, does not exist. */
  etag?: string | null;
}

export type Input<R extends Route> = Condition &
  ParamsPart<ByRoute[R]> &
  QueryPart<ByRoute[R]> &
  BodyPart<ByRoute[R]>;
