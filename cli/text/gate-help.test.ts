import { expect, test } from "vitest";
import { gateHelp } from "./gate-help";

test("the help explains each field that it lists, and gives a threshold's default", () => {
  const help = gateHelp();
  expect(help).toMatch(/^ {2}acceptable +The search should return/m);
  expect(help).toMatch(/^ {2}recall +Least share[^;]+;\s+0\.9\s+unless\s+set/m);
  expect(help).not.toMatch(/^ {2}\w+ *$/m);
});
