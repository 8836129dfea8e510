import { describe, expect, test } from "vitest";
import { parseJson } from "@/lib/platform/json";
import { stepsLeft, withinSteps } from "@/lib/platform/steps";
import { calledTool } from "./called-tool";
import { callConditionSchema, evaluateCondition, withinRunLimit } from "./condition";

const principal = { userId: "u", tenantId: "t" };

function evaluate(expression, args, context = "{}") {
  expect(callConditionSchema.safeParse(expression).error).toBeUndefined();
  return evaluateCondition(
    expression,
    { principal, context: parseJson(context), input: {} },
    args && { arguments: args, tool: calledTool({ id: "a.b", sideEffect: "read" }) },
  );
}

describe("matches() is RE2", () => {
  test.each([
    ['s.matches("(?i)^ABC$")', "abc", true],
    [String.raw`!s.matches("\\pL")`, "abc", false],
    [String.raw`s.matches(r"^\p{Greek}+\z")`, "αβγ", true],
    ['s.matches("^[[:alpha:]]+$")', "abc", true],
    ['s.matches("^(?P<one>.)$")', "😀", true],
    ['s.matches("(?s)a.b")', "a\nb", true],
    ['s.matches("^a$")', "a\n", false],
    ['matches(s, "(?i)B")', "abc", true],
    ['[s].exists(one, one.matches("(?i)B"))', "abc", true],
    ['["ABC"].filter(one, one.matches("(?i)" + s)).size() == 1', "abc", true],
    ['s.matches("^([a-z]+)+$")', `${"a".repeat(5000)}!`, false],
  ])("%s", (expression, s, expected) => {
    expect(evaluate(`cel.bind(s, arguments.s, ${expression})`, { s })).toBe(expected);
  });

  test.each(['"(a"', String.raw`"^admin\\Z"`, String.raw`"\\h"`, '"a**"', String.raw`"(?=a)\\pL"`])(
    "%s is refused when saved",
    (pattern) => {
      const { error } = callConditionSchema.safeParse(`arguments.s.matches(${pattern})`);
      expect(error.issues).toMatchObject([{ params: { position: 20 }, message: /RE2/ }]);
    },
  );

  test("a pattern with look-around still works, for a limited time", () => {
    const notAdmin = 'arguments.s.matches("^(?!admin)([a-z]+)+$")';
    expect(evaluate(notAdmin, { s: "user" })).toBe(true);
    expect(evaluate(notAdmin, { s: "admin" })).toBe(false);
    expect(evaluate(notAdmin, { s: `${"a".repeat(5000)}!` })).toHaveProperty("error");
  });

  test("a pattern that a caller supplies never backtracks", () => {
    expect(evaluate('"a".matches(arguments.p)', { p: "(?=a)" }).error).toContain("RE2");
  });
});

describe("numbers are compared with all their digits", () => {
  test.each([
    ["n == 1234567890123456789", "1234567890123456789", true],
    ["n == 1234567890123456789", "1234567890123456788", false],
    ["n != 1234567890123456800", "1.2345678901234568e18", false],
    ["n in [1, 1234567890123456789]", "1234567890123456789", true],
    ["n in [1234567890123456788]", "1234567890123456789", false],
    ["n == context.id", "1234567890123456789", true],
    ["n == context.id", "1234567890123456790", false],
    ["n in context.ids", "18446744073709551615", true],
    ["n in context.ids", "18446744073709551614", false],
    ["n == 18446744073709551615u", "18446744073709551615", true],
    ['string(n) == "1234567890123456789"', "1234567890123456789", true],
    ["n > 9007199254740992", "9007199254740993", true],
    ["n > 9007199254740992.0", "9007199254740993", true],
    ["n / 1e9 > 1700000000.0", "1767225600123456789", true],
    ["n / 1e18 <= 1.0", "1900000000000000000", false],
    ["n / context.id < 1.2", "1900000000000000000", false],
    ["n + 1e18 > 9.5e18 && -n / 2e18 == -4.5", "9000000000000000000", true],
    ["n < 1e17 * 1e17 && 1e18 / 3e18 > 0.3", "1", true],
    ["[n].all(one, one / 2e18 > 0.5)", "1900000000000000000", true],
    ["(int(n) + 1) % 10 == 0 && -9007199254740993 % 2 == -1", "1234567890123456789", true],
    ['size([n] + [1]) + 1 == 3 && string(n) + "x" == "5x"', "5", true],
    ["n <= 100", "100.00000000000000001", false],
    ["n <= 100.0", "100.00000000000000001", false],
    ["100 < n && -n < -100.0", "100.00000000000000001", true],
    ["n == 100", "100.00000000000000001", false],
    ["n != 100.0", "100.00000000000000001", true],
    ["n == 100.00000000000000001", "100.000000000000000010", true],
    ["n < 100.00000000000000001", "100", true],
    ["n in [0.5, 100.00000000000000001]", "100.00000000000000001", true],
    ["n * 2.0 < 201.0 && int(n) == 100", "100.00000000000000001", true],
    ["n > 0", "1e-400", true],
    ["n == 5 && n < 5.5", "5", true],
  ])("%s for %s is %s", (expression, number, expected) => {
    const context = '{"id":1234567890123456789,"ids":[1,18446744073709551615]}';
    const args = parseJson(`{"in":[{"n":${number}}]}`);
    expect(evaluate(`cel.bind(n, arguments["in"][0].n, ${expression})`, args, context)).toBe(
      expected,
    );
  });
});

describe("the work of a condition is bounded", () => {
  const upTo = (count) => Array.from({ length: count }, (_, at) => at);
  const PAIRS = "arguments.a.all(x, arguments.a.exists(y, x == y))";
  const OVER = { limit: "the limit of 6,000,000 steps" };
  /** A few comparisons of this use up the limit, which keeps these tests quick. */
  const text = "a".repeat(4_000_000);
  const COSTLY = "context.a.all(x, context.text == context.text)";
  const context = () => ({ a: upTo(100), text });

  test("a thousand values may each be looked for among a thousand, but not three thousand", () => {
    expect(evaluate(PAIRS, { a: upTo(1000) })).toBe(true);
    expect(evaluate(PAIRS, { a: upTo(3000) })).toMatchObject(OVER);
  });

  test.each([
    "arguments.a.all(x, x in arguments.a)",
    "arguments.a.all(x, size(arguments.a) == 3000)",
    'arguments.a.all(x, "k" + string(x) in arguments.m)',
    'arguments.a.all(x, arguments.text.startsWith("a"))',
  ])("%s is within it for 3,000", (expression) => {
    const m = Object.fromEntries(upTo(3000).map((at) => [`k${at}`, at]));
    expect(evaluate(expression, { a: upTo(3000), m, text })).toBe(true);
  });

  test.each([
    `${COSTLY} || true`,
    `!(${COSTLY} && false)`,
    `[1, 2].exists(n, n == 2 || ${COSTLY})`,
    `![1, 2].all(n, n == 1 && ${COSTLY})`,
    `${COSTLY} || "b".matches("(?!a)")`,
    'context.a.exists(x, context.text.matches("b")) || true',
    'context.a.exists(x, "a".matches(context.text)) || true',
    'context.a.map(x, context.text + "b").size() > 0',
    "context.a.all(x, context == context)",
  ])("%s cannot pass over it", (expression) => {
    const subject = { principal, context: context(), input: {} };
    expect(evaluateCondition(expression, subject)).toMatchObject(OVER);
  });

  test("an error that is passed over counts too", () => {
    const steps = stepsOf(() => evaluate("arguments.a.all(x, x.no) || true", { a: upTo(10) }));
    expect(steps).toBeGreaterThan(3000);
  });

  function stepsOf(work) {
    return withinSteps(1e9, () => {
      work();
      return 1e9 - stepsLeft();
    });
  }

  test("a run pays for a costly one once, and again when its principal has changed", () => {
    const subject = { principal, context: { a: upTo(1000) }, input: {} };
    const expression = 'context.a.all(x, principal.userId == "u")';
    expect(evaluateCondition(expression, subject)).toBe(true);
    expect(stepsOf(() => evaluateCondition(expression, { ...subject }))).toBe(0);
    const other = { ...subject, principal: { ...principal, userId: "v" } };
    expect(evaluateCondition(expression, other)).toBe(false);
  });

  test("a run's conditions have a limit together, past which it is refused", () => {
    const decide = (count) => () =>
      withinRunLimit(() =>
        upTo(count).map(() =>
          evaluateCondition(COSTLY, { principal, context: context(), input: {} }),
        ),
      );
    expect(decide(2)()).toMatchObject([OVER, OVER]);
    expect(decide(20)).toThrow("limit of 30,000,000 steps");
  });
});
