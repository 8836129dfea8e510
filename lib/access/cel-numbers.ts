// CEL reads a JSON number as a double. One that a double would change is an `int` of any size here,
// or else a `decimal`, and both compare exactly with every other number.
import type { Environment } from "@marcbachmann/cel-js";
import type Big from "big.js";
import {
  decimalOf,
  type ExactNumber,
  isWhole,
  type JsonObject,
  mapExact,
} from "@/lib/platform/json";

class Decimal {
  constructor(readonly value: Big) {}
}

type CelNumber = number | bigint | Decimal;

export function celNumberOf(number: ExactNumber): CelNumber {
  const value = decimalOf(number);
  return isWhole(value) && Number.isFinite(Number(number))
    ? BigInt(value.toFixed())
    : new Decimal(value);
}

// A run's context is put before every rule.
const converted = new WeakMap<JsonObject, unknown>();

export function withCelNumbers(variable: JsonObject): unknown {
  if (!converted.has(variable)) converted.set(variable, mapExact(variable, celNumberOf));
  return converted.get(variable);
}

function exactly(number: CelNumber): Big {
  return number instanceof Decimal ? number.value : decimalOf(number);
}

function nearest(number: CelNumber): number {
  return number instanceof Decimal ? number.value.toNumber() : Number(number);
}

function isLong(number: CelNumber): boolean {
  return typeof number === "bigint" && !Number.isSafeInteger(Number(number));
}

const COMPARISONS = { "<": "lt", "<=": "lte", ">": "gt", ">=": "gte" } as const;
const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
};

/** Whatever a condition may do with a double, it may do with these. Arithmetic gives a double. */
export function registerNumbers(environment: Environment): Environment {
  function register<T>(
    left: string,
    operator: string,
    right: string,
    result: string,
    apply: (a: CelNumber, b: CelNumber) => T,
  ): void {
    for (const operands of new Set([
      `${left} ${operator} ${right}`,
      `${right} ${operator} ${left}`,
    ])) {
      environment.registerOperator(`${operands}: ${result}`, apply);
    }
  }
  environment
    .registerType("decimal", Decimal)
    .registerOperator("decimal == decimal", (a: Decimal, b: Decimal) => a.value.eq(b.value))
    .registerOperator("-decimal", ({ value }: Decimal) => new Decimal(value.neg()))
    .registerFunction("string(decimal): string", ({ value }: Decimal) => value.toString())
    .registerFunction("double(decimal): double", nearest)
    .registerFunction("int(decimal): int", ({ value }: Decimal) =>
      BigInt(value.round(0, 0).toFixed()),
    );
  for (const [operator, method] of Object.entries(COMPARISONS)) {
    for (const other of ["decimal", "double", "int"]) {
      register("decimal", operator, other, "bool", (a, b) => exactly(a)[method](exactly(b)));
    }
  }
  for (const [operator, apply] of Object.entries(ARITHMETIC)) {
    const onDoubles = (a: CelNumber, b: CelNumber): number => apply(nearest(a), nearest(b));
    register("decimal", operator, "decimal", "double", onDoubles);
    register("decimal", operator, "double", "double", onDoubles);
    register("int", operator, "double", "double", (a, b) => {
      if (isLong(a) || isLong(b)) return onDoubles(a, b);
      throw new Error(`no such overload: int ${operator} double`);
    });
  }
  return environment;
}
