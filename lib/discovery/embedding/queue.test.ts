import { setImmediate as nextTurn } from "node:timers/promises";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { MOST_STEPS_AHEAD_OF_BACKGROUND, MOST_WAITING_CHARACTERS, openQueue } from "./queue";

const LONG = "x".repeat(1000);

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] }));
afterEach(() => void vi.useRealTimers());

/** A queue before a model that ends a step only when the test says so. */
function setUp({ stepsAtOnce = 1, texts = 1 } = {}) {
  const steps = [];
  const pending = [];
  const queue = openQueue({
    capacity: { stepsAtOnce, textsInStep: { search: texts, background: texts } },
    embed(batch) {
      steps.push(batch.join(" "));
      const vectors = batch.map((text) => Int8Array.from(Buffer.from(text)));
      return new Promise((resolve, reject) =>
        pending.push(() => (batch.includes("bad") ? reject(new Error("bad")) : resolve(vectors))),
      );
    },
  });
  async function finish(count = Number.POSITIVE_INFINITY) {
    for (let done = 0; done < count && pending.length > 0; done++) {
      pending.shift()();
      await nextTurn();
    }
  }
  const search = (tenant, texts, signal) =>
    queue
      .embed(texts, { tenant, signal })
      .then((vectors) => vectors?.map((vector) => Buffer.from(vector).toString()));
  return { queue, steps, finish, search };
}

test("tenants take turns, even within one search, and each gets its own vectors", async () => {
  const { steps, finish, search } = setUp();
  const searches = [search("a", ["a1", "a2"]), search("a", ["a3"]), search("b", ["b1", "b2"])];
  await finish();
  expect(steps).toEqual(["a1", "b1", "a2", "b2", "a3"]);
  expect(await Promise.all(searches)).toEqual([["a1", "a2"], ["a3"], ["b1", "b2"]]);
});

test("an endpoint gets one request of each tenant at a time, whose failure is that tenant's", async () => {
  const { steps, finish, search } = setUp({ stepsAtOnce: 4, texts: 3 });
  const failing = expect(search("b", ["bad"])).rejects.toThrow("bad");
  const searches = [["a1"], ["a2", "a3"], ["a4", "a5"]].map((texts) => search("a", texts));
  expect(steps).toEqual(["bad", "a1"]);
  await finish();
  expect(steps).toEqual(["bad", "a1", "a2 a3 a4", "a5"]);
  expect((await Promise.all(searches)).flat()).toEqual(["a1", "a2", "a3", "a4", "a5"]);
  await failing;
});

test("background work yields to searches, but no flood of them stops it", async () => {
  const { queue, steps, finish, search } = setUp();
  void queue.embed(["tool1", "tool2"], "background");
  for (let count = 0; count < 50; count++) void search("a", ["query"]);
  await finish();
  expect(steps.indexOf("tool2")).toBe(1 + MOST_STEPS_AHEAD_OF_BACKGROUND);
});

test("a search that was left, or has waited too long, is dropped", async () => {
  const { steps, finish, search } = setUp();
  const caller = new AbortController();
  const dropped = [search("a", ["begun", "left"], caller.signal), search("a", ["late"])];
  caller.abort();
  dropped.push(search("a", ["gone"], caller.signal));
  vi.advanceTimersByTime(10_000);
  void search("a", ["wanted"]);
  await finish();
  expect(await Promise.all(dropped)).toEqual([undefined, undefined, undefined]);
  expect(steps).toEqual(["begun", "wanted"]);
});

test("a full line turns away its own tenant alone, until it has room again", async () => {
  const { finish, search } = setUp();
  for (let sent = 0; sent < MOST_WAITING_CHARACTERS; sent += LONG.length) void search("a", [LONG]);
  expect(await search("a", ["more"])).toBeUndefined();
  const others = search("b", ["b1"]);
  await finish(1);
  const again = search("a", ["more"]);
  await finish();
  expect([await others, await again]).toEqual([["b1"], ["more"]]);
});

test("after long texts a tenant rests, but only while another is about", async () => {
  const { steps, finish, search } = setUp();
  void search("a", [LONG, LONG, LONG]);
  vi.advanceTimersByTime(300);
  await finish(1);
  expect(steps).toEqual([LONG, LONG]);

  void search("b", ["b1"]);
  vi.advanceTimersByTime(300);
  await finish();
  expect(steps).toEqual([LONG, LONG, "b1"]);
  vi.advanceTimersByTime(1000);
  expect(steps).toEqual([LONG, LONG, "b1", LONG]);
});
