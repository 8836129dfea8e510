import fc from "fast-check";

/** Ids of 64 bits and more, their neighbours at the edge of a double, and small ones. */
export const integerText = fc
  .oneof(
    fc.bigInt({ min: -(2n ** 63n), max: 2n ** 64n }),
    fc.bigInt({ min: 2n ** 53n - 2n, max: 2n ** 53n + 2n }),
    fc.bigInt({ min: 10n ** 20n, max: 10n ** 40n }),
    fc.integer(),
  )
  .map(String);

const decimalText = fc.oneof(
  fc.stringMatching(/^-?[1-9]\d{0,20}\.\d{0,25}[1-9]$/),
  fc.stringMatching(/^[1-9]\.\d{18,25}[1-9][eE][+-]?[1-9]\d?$/),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map(String),
);

const stringText = fc
  .array(fc.oneof(integerText, fc.constantFrom('"', "\\", ":", ",", "[", " ", "\n", "é", "😀")))
  .map((pieces) => JSON.stringify(pieces.join("")));

/** Compact JSON text, written without a JSON writer, that only exact numbers get through unchanged. */
export const exactJsonText = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(integerText, decimalText, stringText, fc.constantFrom("true", "false", "null")),
    fc.array(tie("value"), { maxLength: 4 }).map((items) => `[${items}]`),
    fc
      .array(tie("value"), { maxLength: 4 })
      .map((members) => `{${members.map((member, index) => `"k${index}":${member}`)}}`),
  ),
})).value as fc.Arbitrary<string>;
