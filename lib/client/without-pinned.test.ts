import { expect, test } from "vitest";
import { withoutPinned } from "./without-pinned";

test.each([
  [{ owner: "acme", page: 2 }, ["/owner"], { page: 2 }],
  [{ body: { title: "A", author: "u" } }, ["/body/author"], { body: { title: "A" } }],
  [{ body: { a: 1, b: 2 }, page: 2 }, ["/body/a", "/body/b"], { page: 2 }],
  [{ "a/b": 1, "c~": 2, d: {} }, ["/a~1b", "/c~0"], { d: {} }],
  [{ body: "text" }, ["/body/author", "/constructor"], { body: "text" }],
])("%j less the pins %j is %j", (sent, pins, given) => {
  expect(withoutPinned(sent, pins)).toEqual(given);
});
