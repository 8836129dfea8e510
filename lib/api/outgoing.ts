/** A reply that is known in full, and so needs none of the streams that make a `Response` costly. */
export interface WholeReply {
  status: number;
  headers: Record<string, string>;
  whole: string;
}

export type Outgoing = WholeReply | Response;

export type Segments = { params: Promise<object | undefined> };

type Serve = (request: Request, segments: Segments) => Promise<Outgoing>;

/** What a route exports for Next to call. Our own server calls its `serve`. */
export interface RouteHandler {
  (request: Request, segments: Segments): Promise<Response>;
  serve: Serve;
}

export function redirect(location: string, headers: Record<string, string> = {}): WholeReply {
  return { status: 302, headers: { location, ...headers }, whole: "" };
}

export function toResponse(reply: Outgoing): Response {
  return "whole" in reply ? new Response(reply.whole, reply) : reply;
}

export function routeHandler(serve: Serve): RouteHandler {
  const handle = (request: Request, segments: Segments): Promise<Response> =>
    serve(request, segments).then(toResponse);
  return Object.assign(handle, { serve });
}
