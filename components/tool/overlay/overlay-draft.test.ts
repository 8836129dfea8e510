import { expect, test } from "vitest";
import { draftOf, mergeDrafts, overlayOf, previewedOf } from "./overlay-draft";

test.each([
  ["principal.userId", "principal.userId", ""],
  ["false", "false", ""],
  ['"say \\"hi\\""', "text", 'say "hi"'],
  ['""', "text", ""],
  ["9007199254740993", "number", "9007199254740993"],
  ['"a\\nb"', "cel", '"a\\nb"'],
  ['"a" + "b"', "cel", '"a" + "b"'],
  ["'main'", "cel", "'main'"],
])("the pin %s opens as %s and is saved as it was", (cel, kind, typed) => {
  const overlay = { pinned: { "/owner": cel } };
  expect(draftOf(overlay).pins).toMatchObject([{ kind, typed }]);
  expect(overlayOf(draftOf(overlay))).toEqual(overlay);
});

test("a pin without a value is left out of the preview, and not out of the save", () => {
  const draft = draftOf(null);
  draft.pins = [
    { id: 0, pointer: "owner", kind: "", typed: "" },
    { id: 1, pointer: "", kind: "", typed: "" },
  ];
  expect(previewedOf(draft)).toEqual({});
  expect(overlayOf(draft)).toEqual({ pinned: { "/owner": "" } });
});

test("dropping the last pin and hidden argument keeps those that another added", () => {
  const base = draftOf({ pinned: { "/a": "1" }, hidden: ["/x"] });
  const theirs = draftOf({ pinned: { "/a": "1", "/b": "2" }, hidden: ["/x", "/y"] });
  expect(overlayOf(mergeDrafts(base, draftOf(null), theirs))).toEqual({
    pinned: { "/b": "2" },
    hidden: ["/y"],
  });
});
