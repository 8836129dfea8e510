// CEL reads a JSON number as a double. One that a double would change is an `int` of any size here,
// or else a `decimal`, and both compare exactly with every other number.

import type { Environment } from "@marcbachmann/cel-js";
import type Big from "big.js";
import {
  decimalOf,
  type ExactNumber,
  isWhole,
  type Json,
  type JsonObject,
  mapExact,
  readNumber,
} from "@/lib/platform/json";
import { spend } from "@/lib/platform/steps";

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

/** A value of CEL's as JSON, with every digit. Throws for bytes, times and the like. */
export function jsonOfCel(value: unknown): Json {
  if (value instanceof Decimal) return readNumber(value.value.toString());
  if (typeof value === "bigint") return readNumber(String(value));
  if (value === null || ["string", "boolean"].includes(typeof value) || Number.isFinite(value)) {
    return value as Json;
  }
  spend(1);
  if (Array.isArray(value)) return value.map(jsonOfCel);
  const isMap =
    typeof value === "object" && [Object.prototype, null].includes(Object.getPrototypeOf(value));
  if (!isMap) throw new Error("The result is not JSON");
  return Object.fromEntries(Object.entries(value).map(([key, one]) => [key, jsonOfCel(one)]));
}

function exactly(number: CelNumber): Big {
  return number instanceof Decimal ? number.value : decimalOf(number);
}

/** Arithmetic on a JSON number is a double's, however long the number: it must never truncate. */
function asOperand(value: unknown): unknown {
  if (value instanceof Decimal) return value.value.toNumber();
  const isLong = typeof value === "bigint" && !Number.isSafeInteger(Number(value));
  return isLong ? Number(value) : value;
}

const COMPARISONS = { "<": "lt", "<=": "lte", ">": "gt", ">=": "gte" } as const;

export function registerNumbers(environment: Environment): Environment {
  environment
    .registerType("decimal", Decimal)
    .registerOperator("decimal == decimal", (a: Decimal, b: Decimal) => a.value.eq(b.value))
    .registerOperator("-decimal", ({ value }: Decimal) => new Decimal(value.neg()))
    .registerFunction("string(decimal): string", ({ value }: Decimal) => value.toString())
    .registerFunction("double(decimal): double", asOperand)
    .registerFunction("int(decimal): int", ({ value }: Decimal) =>
      BigInt(value.round(0, 0).toFixed()),
    )
    .registerFunction("asOperand(dyn): dyn", asOperand);
  for (const [operator, method] of Object.entries(COMPARISONS)) {
    const compare = (a: CelNumber, b: CelNumber): boolean => exactly(a)[method](exactly(b));
    environment.registerOperator(`decimal ${operator} decimal: bool`, compare);
    for (const other of ["double", "int"]) {
      environment.registerOperator(`decimal ${operator} ${other}: bool`, compare);
      environment.registerOperator(`${other} ${operator} decimal: bool`, compare);
    }
  }
  return environment;
}
