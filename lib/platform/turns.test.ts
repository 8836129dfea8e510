import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { awaitTurn, awaitTurnToRead, charged, setPayer } from "./turns";

vi.mock("./request", () => ({ beginRequest: async (ctx) => ctx }));

let rooms;
let served;

beforeEach(() => {
  vi.useFakeTimers();
  rooms = {};
  served = [];
});
afterEach(() => vi.useRealTimers());

const holdLoop = (ctx, ms) => charged(ctx, () => vi.advanceTimersByTime(ms));
const pass = (ms) => vi.advanceTimersByTimeAsync(ms);

/** A request that holds the loop for `ms` once it is let through. */
async function send(name, { ms = 0, bytes = 100 } = {}) {
  const [tenantId, userId = "user"] = name.split("/");
  const ctx = { rooms };
  const headers = new Headers({ "content-length": String(bytes) });
  await awaitTurnToRead(ctx, { tenantId, userId }, { headers });
  await awaitTurn(ctx);
  holdLoop(ctx, ms);
  served.push(name);
}

async function afterOverdraft(ms = 1000) {
  await send("quiet");
  void send("loud", { ms });
  await pass(1);
  served = [];
}

test("a tenant that is alone never waits", async () => {
  for (let sent = 0; sent < 20; sent++) await send("loud", { ms: 500, bytes: 4_000_000 });
  expect(performance.now()).toBe(10_000);
});

test("one over its share waits with its heavy requests, and with no others", async () => {
  await afterOverdraft();
  void send("loud");
  void send("loud/colleague", { bytes: 20_000 });
  void send("loud/bystander");
  void send("quiet", { bytes: 20_000 });
  await pass(3000);
  expect(served.toSorted()).toEqual(["loud/bystander", "quiet"]);
  await pass(2000);
  expect(served.slice(2).toSorted()).toEqual(["loud", "loud/colleague"]);
});

test.each([1, 8])("sending %i at once, it gets about a fifth of the loop", async (atOnce) => {
  await send("quiet");
  async function keepSending() {
    while (performance.now() < 60_000) await send("loud", { ms: 100 });
  }
  for (let sender = 0; sender < atOnce; sender++) void keepSending();
  while (performance.now() < 60_000) await Promise.all([send("quiet"), pass(50)]);
  const share = (served.filter((name) => name === "loud").length * 100) / 60_000;
  expect(share).toBeGreaterThan(0.15);
  expect(share).toBeLessThan(0.25);
});

test("of requests that arrive together, the first is charged before the rest begin", async () => {
  await send("quiet");
  for (let sent = 0; sent < 10; sent++) void send("loud", { ms: 500 });
  await pass(1);
  expect(served).toEqual(["quiet", "loud"]);
});

test("once it has made up for it, a steady stream of its requests no longer waits", async () => {
  await afterOverdraft();
  await pass(3700);
  for (let tick = 0; tick < 200; tick++) {
    for (const name of ["loud", "loud"]) void send(name);
    await pass(15);
  }
  expect(served).toHaveLength(400);
});

test("a flood of ordinary requests waits behind itself, not in front of another tenant's", async () => {
  await send("quiet");
  for (let sent = 0; sent < 50; sent++) void send("loud");
  void send("quiet");
  await pass(100);
  expect(served.lastIndexOf("quiet")).toBe(2);
  expect(served).toHaveLength(52);
});

test("ordinary requests are free, however many", async () => {
  for (let sent = 0; sent < 1000; sent++) {
    void send(sent % 2 ? "a" : "b", { ms: 2 });
    await pass(0);
  }
  expect(served).toHaveLength(1000);
});

test("work done before the tenant was known is charged to it", async () => {
  await send("quiet");
  const ctx = { rooms };
  holdLoop(ctx, 1000);
  setPayer(ctx, { tenantId: "loud", userId: "user" });
  void send("loud");
  await pass(1000);
  expect(served).toEqual(["quiet"]);
});

test("waiting ends once the others have gone", async () => {
  await afterOverdraft(5000);
  void send("loud");
  await pass(7000);
  expect(served).toEqual(["loud"]);
});

test("the line has a length and a patience, past which a request is refused", async () => {
  await afterOverdraft();
  const refused = [];
  for (let sent = 0; sent < 201; sent++) {
    send("loud", { ms: 1000 }).catch((failure) => refused.push(failure));
  }
  await pass(250);
  expect(refused).toMatchObject([{ code: "rate_limited", details: { retryAfter: 4 } }]);
  for (let second = 0; second < 40; second++) await Promise.all([send("quiet"), pass(1000)]);
  expect(refused.length).toBeGreaterThan(180);
  expect(refused.length + served.filter((name) => name === "loud").length).toBe(201);
});
