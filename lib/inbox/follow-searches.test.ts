import { expect, test } from "vitest";
import { followSearches } from "./follow-searches";

const search = (seconds, ...candidates) => ({ at: seconds * 1000, candidates });
const lookUp = (seconds, toolId) => ({ ...search(seconds, toolId), isLookUp: true });
const call = (seconds, toolId, succeeded = true) => ({ at: seconds * 1000, toolId, succeeded });

function inWords({ used, calledId, rank }) {
  if (calledId) return rank ? `${calledId} at ${rank}` : `${calledId} in other words`;
  return used ? "tried" : "nothing";
}

test.each([
  ["a candidate is called", [search(0, "a", "b"), call(1, "b")], ["b at 2"]],
  ["the call is refused", [search(0, "a"), call(1, "a", false)], ["tried"]],
  ["a tool from elsewhere is called", [search(0, "a"), call(1, "z")], ["nothing"]],
  ["the call came first", [call(0, "a"), search(1, "a")], ["nothing"]],
  ["the call is an hour late", [search(0, "a"), call(3600, "a")], ["nothing"]],
  ["one call prepares another", [search(0, "a", "b"), call(1, "b"), call(2, "a")], ["a at 1"]],
  [
    "two searches run side by side",
    [search(0, "a"), search(0, "b"), call(1, "b"), call(1, "a")],
    ["a at 1", "b at 1"],
  ],
  [
    "two searches offer the tool",
    [search(0, "a"), search(1, "b", "a"), call(2, "a")],
    ["tried", "a at 2"],
  ],
  [
    "misses are reworded",
    [search(0), search(1, "x"), search(2, "a"), call(3, "a")],
    ["a in other words", "a in other words", "a at 1"],
  ],
  [
    "a call lies between the miss and the next search",
    [search(0), call(1, "z"), search(2, "a"), call(3, "a")],
    ["nothing", "a at 1"],
  ],
  ["the miss is long past", [search(0), search(600, "a"), call(601, "a")], ["nothing", "a at 1"]],
  ["a listed tool is looked up", [search(0, "a", "b"), lookUp(1, "b"), call(2, "b")], ["b at 2"]],
  [
    "a tool is looked up and passed over",
    [search(0, "a", "b"), lookUp(1, "b"), search(2, "c"), call(3, "c")],
    ["c in other words", "c at 1"],
  ],
  ["a miss ends in a look-up", [search(0), lookUp(1, "b"), call(2, "b")], ["b in other words"]],
])("when %s", (_, steps, expected) => {
  expect(followSearches(steps).map(inWords)).toEqual(expected);
});
