import { expect, test } from "vitest";
import { cutText, decodeText, tailOfText } from "./text";

test.each([
  ["UTF-8", Buffer.from("Müller 😀")],
  ["UTF-8 with a mark", Buffer.from("\uFEFFMüller 😀")],
  ["UTF-16LE", Buffer.from("\uFEFFMüller 😀", "utf16le")],
  ["UTF-16BE", Buffer.from("\uFEFFMüller 😀", "utf16le").swap16()],
])("%s is read", (_, bytes) => expect(decodeText(bytes)).toBe("Müller 😀"));

test("bytes that are not text in their charset give none", () => {
  const latin = Buffer.from([0x4d, 0xfc, 0x80]);
  expect(decodeText(latin, "windows-1252")).toBe("Mü€");
  expect(decodeText(latin)).toBeUndefined();
  expect(decodeText(latin, "no-such-charset")).toBeUndefined();
  expect(decodeText(Buffer.from("\uFEFFa\ud83d", "utf16le"))).toBeUndefined();
});

test("a cut never leaves half of a character", () => {
  expect([1, 2, 3, 4].map((length) => cutText("a😀b", length))).toEqual(["a", "a", "a😀", "a😀b"]);
  expect([1, 2, 3].map((length) => tailOfText("a😀b", length))).toEqual(["b", "b", "😀b"]);
});
