import { expect, it } from "vitest";
import { mergeEdits } from "@/components/drafts/changes";
import { cardOf, draftOf } from "./card-fields";

it.each([
  [
    "different fields",
    {},
    { job: "mine" },
    { domain: "theirs" },
    { job: "mine", domain: "theirs" },
  ],
  ["one text", { job: "old" }, { job: "mine" }, { job: "theirs" }, { job: "mine" }],
  ["a text that they cleared", { job: "old" }, { job: "old" }, {}, null],
  [
    "one list",
    { phrases: ["kept", "I drop", "they drop"] },
    { phrases: ["kept", "they drop", "I add", "both add"] },
    { phrases: ["kept", "I drop", "both add", "they add"] },
    { phrases: ["kept", "I add", "both add", "they add"] },
  ],
])("merges edits to %s", (_, base, mine, theirs, merged) => {
  expect(cardOf(mergeEdits(draftOf(base), draftOf(mine), draftOf(theirs)))).toEqual(merged);
});

it("takes a draft of blanks for no card", () => {
  expect(cardOf(draftOf({ job: " \n", phrases: [] }))).toBeNull();
});
