import { expect, test } from "vitest";
import { pathSegment } from "@/lib/client/path-segment";
import { routeFailure } from "./check-route";

const USERS = "/api/v1/tenants/acme/users";

test.each([
  ["PUT", `${USERS}/..`],
  ["DELETE", `${USERS}/%2E%2e`],
  ["PUT", "/api/v1/tenants/./users/u"],
  ["PUT", new URL(`${USERS}/..`, "http://127.0.0.1").pathname],
])("%s %s is refused, rather than sent on to another record", (method, path) => {
  expect(routeFailure(method, path)?.code).toBe("invalid_request");
});

test.each([".", "..", ""])("a client sends nothing for the id %j", (id) => {
  expect(() => pathSegment(id)).toThrow("cannot be an id");
});

test.each(["...", "a/..", "%2e%2e", ".a"])("the id %j arrives", (id) => {
  const path = `${USERS}/${pathSegment(id)}`;
  expect(new URL(path, "http://127.0.0.1").pathname).toBe(path);
  expect(routeFailure("PUT", path)).toBeUndefined();
});
