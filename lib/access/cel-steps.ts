// The library has no limit on an evaluation. All of one passes through a few methods of its
// evaluator, which are made to count their steps here.
import { type ASTNode, type Environment, Optional } from "@marcbachmann/cel-js";
import { spend } from "@/lib/platform/steps";

interface Evaluator {
  run(
    node: Weighed & { evaluate(by: Evaluator, node: ASTNode, scope: unknown): unknown },
    scope: unknown,
  ): unknown;
  /** Gives an error as a value, for `||`, `&&`, `all` and `exists` to pass over. */
  tryEval(node: ASTNode, scope: unknown): unknown;
  debugTypeDeep(value: unknown): unknown;
}

/** The steps that an operator or a function takes over one of its operands. */
type Weight = (operand: unknown) => number;
type Weighed = ASTNode & { steps?: number; weight?: Weight };

/** An error takes its stack and a quotation of the expression. */
const ERROR_STEPS = 300;

const sizes = new WeakMap<object, number>();

/** The steps to compare or copy all of a value. */
function sizeOf(value: unknown): number {
  if (typeof value === "string" || value instanceof Uint8Array) return value.length >> 6;
  if (typeof value !== "object" || value === null) return 0;
  if (value instanceof Optional) return value.hasValue() ? sizeOf(value.value()) : 0;
  let size = sizes.get(value);
  if (size === undefined) {
    const isList = Array.isArray(value);
    const members: unknown[] = isList ? value : Object.values(value);
    size = Math.ceil(members.length * (isList ? 0.25 : 4));
    for (const member of members) size += sizeOf(member);
    sizes.set(value, size);
  }
  return size;
}

const isText = (value: unknown): value is string => typeof value === "string";
const perCharacter =
  (steps: number): Weight =>
  (value) =>
    isText(value) ? Math.ceil(value.length * steps) : sizeOf(value);
/** A list knows its length, and a map's keys have to be listed. */
const listing: Weight = (value) => {
  if (isText(value)) return value.length >> 2;
  const isMap = typeof value === "object" && value !== null && !Array.isArray(value);
  return isMap ? Object.keys(value).length * 4 : 0;
};
const free: Weight = () => 0;

const MACROS = ["all", "exists", "exists_one", "map", "filter"];
const FREE = [
  "has",
  "bind",
  "dyn",
  "type",
  "asOperand",
  "or",
  "orValue",
  "hasValue",
  "value",
  "of",
];
const COMPARISONS = ["==", "!=", "<", "<=", ">", ">="];

function weightIn(name: string, isReceiver: boolean): Weight {
  if (MACROS.includes(name)) return isReceiver ? listing : free;
  if (FREE.includes(name) || (isReceiver && /^(starts|ends)With$/.test(name))) return free;
  if (name === "size") return listing;
  if (["split", "duration", "json"].includes(name)) return perCharacter(1);
  if (/^(contains|indexOf|lastIndexOf)$/.test(name)) return perCharacter(1 / 32);
  // Making a time zone's rules is slow.
  if (name.startsWith("get") && !isReceiver) return () => 2000;
  return sizeOf;
}

/** Marks a node that is slow in itself, and those of its operands whose size decides its time. */
export function weighNode(node: Weighed): void {
  const readsTime = node.op === "call" && ["timestamp", "duration"].includes(node.args[0]);
  if (readsTime || node.op === "map") node.steps = 30;
  const weigh = (operand: Weighed, weight: Weight): void => {
    if (weight !== free) operand.weight = weight;
  };
  // A pattern that the condition does not spell out may have to be compiled each time.
  const weighPattern = (pattern?: ASTNode): void => {
    if (pattern && pattern.op !== "value") weigh(pattern, perCharacter(50));
  };
  if (node.op === "rcall") {
    const [name, receiver, given] = node.args;
    weigh(receiver, weightIn(name, true));
    for (const one of given) weigh(one, weightIn(name, false));
    if (name === "matchesLinear") weighPattern(given[0]);
  } else if (node.op === "call") {
    const [name, given] = node.args;
    for (const one of given) weigh(one, weightIn(name, false));
    if (name === "matches") weighPattern(given[1]);
  } else if (node.op === "in") {
    weigh(node.args[1], (within) => (Array.isArray(within) ? sizeOf(within) : 0));
  } else if (node.op === "+" || COMPARISONS.includes(node.op)) {
    for (const one of node.args as ASTNode[]) weigh(one, sizeOf);
  }
}

function evaluatorOf(environment: Environment): Evaluator {
  const program = environment.parse("true");
  Object.assign(program.ast, { evaluate: (evaluator: Evaluator) => evaluator });
  return program({});
}

/** From now on `environment` spends a step on each node that it evaluates, and its weight. */
export function countSteps(environment: Environment): void {
  const evaluator = evaluatorOf(environment);
  const tryEval = evaluator.tryEval.bind(evaluator);
  const typeOf = evaluator.debugTypeDeep.bind(evaluator);
  evaluator.run = (node, scope) => {
    const value = node.evaluate(evaluator, node, scope);
    spend((node.steps ?? 1) + (node.weight?.(value) ?? 0));
    return value;
  };
  evaluator.tryEval = (node, scope) => {
    const value = tryEval(node, scope);
    // An overrun that was just caught is thrown again here, so no operator can pass over it.
    spend(value instanceof Error ? ERROR_STEPS : 0);
    return value;
  };
  // The library reads a map's type off its first entry, for which the engine lists every key.
  const mapTypes = new WeakMap<object, unknown>();
  evaluator.debugTypeDeep = (value) => {
    if (typeof value !== "object" || value === null || Array.isArray(value)) return typeOf(value);
    if (!mapTypes.has(value)) mapTypes.set(value, typeOf(value));
    return mapTypes.get(value);
  };
}
