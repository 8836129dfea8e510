import { expect, onTestFinished, test } from "vitest";
import { outcomeOf } from "@/test/support/api";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { startTestNode } from "@/test/support/test-node";
import { withRecords } from "./with-records";

const GRANTS = { roles: ["support", "admin"] };
const CAPS = { ...GRANTS, capOnly: true };

test.each([
  ["a record grants to one who claims nothing", undefined, [GRANTS], ["support", "admin"]],
  ["one that only caps does not", undefined, [CAPS], undefined],
  ["nor through a user's record without roles", undefined, [CAPS, { plan: "pro" }], undefined],
  ["it caps a claim", ["admin", "owner"], [CAPS], ["admin"]],
  [
    "it caps what the user's record grants",
    undefined,
    [CAPS, { roles: ["owner", "admin"] }],
    ["admin"],
  ],
  [
    "a user's cap limits the tenant's grant",
    undefined,
    [GRANTS, { roles: ["admin"], capOnly: true }],
    ["admin"],
  ],
  ["claiming none gains none", [], [GRANTS], []],
])("%s", (_, roles, records, expected) => {
  expect(withRecords({ tenantId: "t", userId: "u", roles }, records).roles).toEqual(expected);
});

test("the user's plan wins over the tenant's, and both over the request's", () => {
  const asked = { tenantId: "t", userId: "u", plan: "asked", region: "asked" };
  const records = [{ plan: "tenant", region: "tenant", capOnly: true }, { plan: "user" }];
  expect(withRecords(asked, records)).toMatchObject({ plan: "user", region: "tenant" });
});

test("a record that stops granting takes its grant from live runs, and leaves what was claimed", async () => {
  const [{ admin, stop }, backend] = await Promise.all([startTestNode(), startHttpBackend()]);
  onTestFinished(() => stop().then(backend.close));
  await admin.addSource("orders", ordersSource(backend.url, { access: { roles: ["admin"] } }));
  await admin.ok("PUT", "tenants/tenant-a", GRANTS);
  const runs = [await admin.startRun({}), await admin.startRun({ roles: ["admin"] })];
  const outcomes = () =>
    Promise.all(runs.map(async (run) => outcomeOf(await run.call("orders.getOrder", { id: "7" }))));
  expect(await outcomes()).toEqual(["200 ok", "200 ok"]);

  await admin.ok("PUT", "tenants/tenant-a", CAPS);
  expect(await outcomes()).toEqual(["403 not_authorized", "200 ok"]);
  expect((await admin.startRun({})).eligibleCount).toBe(0);
});
