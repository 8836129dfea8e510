import { Failure } from "@/lib/platform/errors";
import { contracts } from "./contracts";

interface Route {
  pattern: RegExp;
  allow: string[];
  /** Methods that its own protocol has a way of refusing. */
  refusesItself?: string[];
}

const API = /^\/api(?:\/|$)/;
const DOT_SEGMENT = /\/(?:\.|%2e){1,2}(?:\/|$)/i;
/** What a client makes of the path of a user named `..`. Next would redirect it to the tenant's. */
const RESOLVED_TO_TENANT = /^\/api\/v1\/(?:tenants|sources\/[^/]+\/connections)\/[^/]+\/$/;
const ANSWERED_AS_UNKNOWN = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"];

/** Next answers OPTIONS for every route, and HEAD wherever there is a GET. */
function allowing(methods: string[]): string[] {
  return [...methods, ...(methods.includes("GET") ? ["HEAD"] : []), "OPTIONS"].sort();
}

function routeAt(path: string): Route {
  const here = Object.values(contracts).filter((one) => one.path === path);
  const pattern = path.replaceAll(".", "\\.").replace(/\{\w+\}/g, "[^/]+");
  return { pattern: new RegExp(`^${pattern}$`), allow: allowing(here.map((one) => one.method)) };
}

const ROUTES: Route[] = [
  // `{` sorts after the letters, so a literal segment wins over a parameter, as it does in Next.
  ...[...new Set(Object.values(contracts).map(({ path }) => path))].sort().map(routeAt),
  { pattern: /^\/api\/mcp$/, allow: allowing(["POST"]), refusesItself: ["GET", "DELETE"] },
  // Each works once, and a HEAD from a link checker must not be that once.
  { pattern: /^\/api\/connections\/(start|callback|confirm|done)$/, allow: ["GET", "OPTIONS"] },
  { pattern: /^\/api\/auth\/./, allow: allowing(["GET", "POST"]) },
  { pattern: /^\/api\/oauth\/authorize$/, allow: allowing(["GET", "POST"]) },
  { pattern: /^\/api\/oauth\/(token|register|revoke)$/, allow: allowing(["POST"]) },
  { pattern: /^\/\.well-known\/oauth-authorization-server$/, allow: allowing(["GET"]) },
  {
    pattern: /^\/\.well-known\/oauth-protected-resource(?:\/api\/mcp)?$/,
    allow: allowing(["GET"]),
  },
];

export function noSuchRoute(): Failure {
  return new Failure("not_found", "There is no such route. See /reference for all.");
}

/**
 * The failure for a request that reaches no route handler, to which Next would give an empty 405 or
 * a page. Its `details.allow` is the `Allow` header.
 */
export function routeFailure(method: string, path: string): Failure | undefined {
  if (
    (API.test(path) && DOT_SEGMENT.test(path)) ||
    (method !== "GET" && RESOLVED_TO_TENANT.test(path))
  ) {
    const message = 'An id cannot be "." or "..", and the path of a record cannot end in a slash.';
    return new Failure("invalid_request", message);
  }
  const route = ROUTES.find(({ pattern }) => pattern.test(path));
  if (!route) {
    // The catch-all handler takes the rest, after Next has redirected a path with a stray slash.
    const reachesCatchAll = path !== "/api" && ANSWERED_AS_UNKNOWN.includes(method);
    return API.test(path) && !reachesCatchAll ? noSuchRoute() : undefined;
  }
  const { allow, refusesItself } = route;
  if (allow.includes(method) || refusesItself?.includes(method)) return undefined;
  const message = `This route does not take ${method}. It takes ${allow.join(", ")}.`;
  return new Failure("method_not_allowed", message, { details: { allow } });
}
