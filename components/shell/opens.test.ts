import { expect, test } from "vitest";
import { opens } from "./opens";

const owner = {
  routes: ["GET /api/v1/sources", "GET /api/v1/tool-search", "POST /api/v1/runs"],
  sources: ["crm"],
};

test.each([
  ["/", true],
  ["/account", true],
  ["/sources/crm?tab=drafts", true],
  ["/sources/crm2", false],
  ["/tools/crm.get%20v1.2", true],
  ["/tools/billing.refund", false],
  ["/tools/review?source=a.b", true],
  ["/preview?tab=playground", true],
  ["/agents/support", false],
])("for an owner, %s opens: %s", (href, expected) => {
  expect(opens(owner, href)).toBe(expected);
});
