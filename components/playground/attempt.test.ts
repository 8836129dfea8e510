import { expect, test } from "vitest";
import { doubtAbout, doubtAfter, newDoubt } from "./attempt";

const sent = newDoubt({ order: "7", amount: 5 }, "key-1", 1000);
const refused = (code) => ({ refusal: { code, message: "" } });
const spent = { ...sent, safeUntil: 0 };

test.each([
  ["an answer", { outcome: { status: "ok" } }, undefined, undefined],
  ["a wait for approval", { outcome: { status: "approval_required" } }, undefined, undefined],
  ["a call that was never sent", refused("backend_unavailable"), undefined, undefined],
  ["a lost reply", refused("service_unavailable"), sent, sent],
  ["a call that is still running", refused("call_in_progress"), sent, sent],
  ["a failure of the server", refused("internal"), sent, sent],
  ["a refusal before the key is looked up", refused("not_authorized"), undefined, sent],
  ["a run that has expired", refused("run_expired"), undefined, sent],
  ["a backend that never answered", refused("outcome_unknown"), spent, spent],
])("what is in doubt after %s, at the first try and at a retry", (_, heard, first, retry) => {
  expect([doubtAfter(heard, sent), doubtAfter(heard, sent, sent)]).toEqual([first, retry]);
});

test("a call is the same whatever the order of its arguments", () => {
  expect(doubtAbout([sent], { amount: 5, order: "7" })).toBe(sent);
  expect(doubtAbout([sent], { amount: 6, order: "7" })).toBeUndefined();
});
