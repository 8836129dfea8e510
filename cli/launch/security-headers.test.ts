import { expect, test } from "vitest";
import { userSignInPath } from "@/lib/api/user-session";
import { ENDPOINTS } from "@/lib/oauth/metadata";
import { securityHeaders } from "./security-headers";

test.each([
  [`${ENDPOINTS.authorization}?client_id=desk`, undefined],
  [userSignInPath(ENDPOINTS.authorization), undefined],
  ["/api/auth/callback/oidc?code=1", undefined],
  ["/me", "same-origin"],
  [`/sign-in?next=${ENDPOINTS.authorization}`, "same-origin"],
  [`${ENDPOINTS.authorization}/../../../me`, "same-origin"],
])("only a step of a client's sign-in keeps its opener, and none is framed: %s", (url, policy) => {
  const headers = securityHeaders(false)(url);
  expect(headers.get("Cross-Origin-Opener-Policy")).toBe(policy);
  expect(headers.get("X-Frame-Options")).toBe("DENY");
});
