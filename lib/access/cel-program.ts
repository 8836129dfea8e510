import { type ASTNode, Environment } from "@marcbachmann/cel-js";
import { isExactNumber, readTypedNumber } from "@/lib/platform/json";
import {
  backtrackingMatcher,
  linearMatcher,
  type Matcher,
  withinBudget,
} from "@/lib/platform/patterns";
import { celNumberOf, registerNumbers } from "./cel-numbers";
import { countSteps, weighNode } from "./cel-steps";

export type Program = (variables: object) => unknown;

function matches(text: string, pattern: string): boolean {
  const matcher = linearMatcher(pattern, "re2");
  if (!matcher) throw new Error(NOT_A_PATTERN);
  return matcher.test(text);
}

export const NOT_A_PATTERN = "the pattern is not a regular expression in RE2's syntax";

/** Other dialects' syntax, such as `\pL` or `\Z`, that JavaScript would read as plain letters. */
const NOT_JAVASCRIPT = /\\(?![bBcdDfknrsStuvwWx])[A-Za-z]|\[:/;

/** Look-around and back-references are not CEL, but conditions that use them must keep working. */
function backtrackingFor(pattern: string): Matcher | undefined {
  const misread = NOT_JAVASCRIPT.test(pattern.replaceAll("\\\\", ""));
  return misread ? undefined : backtrackingMatcher(pattern);
}

export function newEnvironment(): Environment {
  const options = { homogeneousAggregateLiterals: false, enableOptionalTypes: true };
  return new Environment(options).registerFunction("matches(string, string): bool", matches);
}

// The library's own `string.matches` is JavaScript's and cannot be replaced, so calls are renamed.
const evaluator = ["principal", "context", "input", "arguments", "tool"]
  .reduce((env, name) => env.registerVariable(name, "map"), registerNumbers(newEnvironment()))
  .registerFunction("string.matchesLinear(string): bool", matches)
  .registerFunction("string.matchesBacktracking(string): bool", (text: string, pattern: string) =>
    backtrackingFor(pattern)?.test(text),
  );
countSteps(evaluator);

function nodesOf(part: unknown): ASTNode[] {
  if (Array.isArray(part)) return part.flatMap(nodesOf);
  const node = part as ASTNode | undefined;
  return node?.op ? [node, ...nodesOf(node.args)] : [];
}

/** The pattern of a call of `matches`, if it is written in the condition and RE2 cannot read it. */
function foreignPatternOf(node: ASTNode): { text: string; position: number } | undefined {
  if ((node.op !== "rcall" && node.op !== "call") || node.args[0] !== "matches") return undefined;
  const given = node.op === "rcall" ? node.args[2][0] : node.args[1][1];
  if (typeof given?.args !== "string" || given.op !== "value") return undefined;
  return linearMatcher(given.args, "re2") ? undefined : { text: given.args, position: given.start };
}

/** Where a condition that parses has a pattern that could never be matched. */
export function findBadPattern(expression: string): number | undefined {
  for (const node of parsedNodes(expression)) {
    const foreign = foreignPatternOf(node);
    if (foreign && !(node.op === "rcall" && backtrackingFor(foreign.text))) return foreign.position;
  }
  return undefined;
}

/** Every node of an expression that parses. */
export function parsedNodes(expression: string): ASTNode[] {
  return nodesOf(evaluator.parse(expression).ast);
}

const ARITHMETIC = ["+", "-", "*", "/", "%"];

/** Whether a long integer here is one that the condition's author asked for, and no JSON number. */
function isOwnInteger(node: ASTNode): boolean {
  if (node.op === "-_") return isOwnInteger(node.args);
  if (node.op === "value") return typeof node.args !== "number";
  return ARITHMETIC.includes(node.op) || (node.op === "call" && node.args[0] === "int");
}

function wrapOperand(node: ASTNode): ASTNode {
  if (isOwnInteger(node)) return node;
  return Object.assign(evaluator.parse("asOperand(0)").ast, { args: ["asOperand", [node]] });
}

/** Throws if the expression does not parse. */
export function compileProgram(expression: string): Program {
  const program = evaluator.parse(expression);
  let mayBacktrack = false;
  for (const node of nodesOf(program.ast)) {
    if (node.op === "rcall" && node.args[0] === "matches") {
      const foreign = foreignPatternOf(node);
      const backtracks = foreign !== undefined && backtrackingFor(foreign.text) !== undefined;
      node.args[0] = backtracks ? "matchesBacktracking" : "matchesLinear";
      mayBacktrack ||= backtracks;
    } else if (ARITHMETIC.includes(node.op)) {
      Object.assign(node, { args: (node.args as ASTNode[]).map(wrapOperand) });
    } else if (node.op === "value" && typeof node.args === "number") {
      const number = readTypedNumber(expression.slice(node.start, node.end));
      if (isExactNumber(number)) Object.assign(node, { args: celNumberOf(number) });
    }
  }
  for (const node of nodesOf(program.ast)) weighNode(node);
  return mayBacktrack ? (variables) => withinBudget(() => program(variables)) : program;
}
