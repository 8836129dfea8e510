import { routeFailure } from "@/lib/api/check-route";
import { type Handler, sendFailure } from "./http-server";

/** Answers a wrong method, for every route at once, before Next can. */
export function withRouteCheck(handler: Handler): Handler {
  return (request, response) => {
    const { method = "", url = "" } = request;
    const failure = routeFailure(method, url.split("?", 1)[0] ?? "");
    if (!failure) return handler(request, response);
    const allow = failure.details?.allow;
    if (Array.isArray(allow)) response.setHeader("allow", allow.join(", "));
    return sendFailure(response, failure);
  };
}
