import { expect, test } from "vitest";
import { groupRequests, matches, mostTelling } from "./requests";

/** Each is "request stage", with "!" if it failed. */
function grouped(...lines) {
  return groupRequests(
    lines.map((line) => {
      const [requestId, stage, toolId] = line.replace("!", "").split(" ");
      return {
        requestId,
        stage,
        toolId,
        failed: line.includes("!"),
        outcome: "ok",
        detail: {},
        durationMs: 1,
      };
    }),
  );
}

const shapeOf = (requests) =>
  requests.map(({ key, kind, events }) => `${key} ${kind} ${events.length}`);

test("one MCP request that starts a run and searches it is two rows, and its id names the search", () => {
  const requests = grouped("a identify", "a snapshot", "a search", "a hydrate", "a search");
  expect(shapeOf(requests)).toEqual(["start start 2", "a search 2", "a.2 search 1"]);
});

test("calls that overlap keep their own events", () => {
  const requests = grouped(
    "a select t",
    "b select t",
    "a authorize t",
    "b authorize! t",
    "a execute t",
  );
  expect(shapeOf(requests)).toEqual(["a call 3", "b call 2"]);
  expect(mostTelling(requests).key).toBe("b");
});

test("a withdrawn version is a call, and an expired run's request is no start", () => {
  expect(shapeOf(grouped("a hydrate! t", "b identify!"))).toEqual(["a call 1", "b turned_away 1"]);
});

test.each([
  [{ tool: "u" }, ["b", "c"]],
  [{ stage: "execute" }, ["c"]],
  [{ tool: "u", stage: "any" }, ["c"]],
  [{ tool: "u", stage: "select" }, []],
])("the filter %j matches the requests %j", (filter, keys) => {
  const requests = grouped("a select! t", "b select u", "c select u", "c execute! u");
  expect(requests.filter((one) => matches(one, filter)).map(({ key }) => key)).toEqual(keys);
});
