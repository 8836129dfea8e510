// What a condition on a call knows of the tool that is called.
import type { ASTNode } from "@marcbachmann/cel-js";
import { sourceOf } from "@/lib/catalog/tool-name";
import { parsedNodes } from "./cel-program";
import type { Policy } from "./policy";
import {
  askingCondition,
  CLASSES,
  type CoveredTool,
  classOf,
  type ToolClass,
} from "./policy-terms";

export interface CalledTool {
  id: string;
  source: string;
  class: ToolClass;
  /** The class again, as the API names it. */
  sideEffect: ToolClass;
}

export const TOOL_FIELDS = {
  id: "string",
  source: "string",
  class: "string",
  sideEffect: "string",
};

export function calledTool({ id, sideEffect }: CoveredTool): CalledTool {
  const known = classOf(sideEffect);
  return { id, source: sourceOf(id), class: known, sideEffect: known };
}

function isTool(node: ASTNode): boolean {
  return node.op === "id" && node.args === "tool";
}

function isFieldOfTool(node: ASTNode, fields: string[]): boolean {
  return node.op === "." && isTool(node.args[0]) && fields.includes(node.args[1]);
}

/** Whether a tool's class may decide the condition: it uses more of `tool` than id and source. */
function readsClass(expression: string): boolean {
  const nodes = parsedNodes(expression);
  const harmless = nodes.filter((node) => isFieldOfTool(node, ["id", "source"]));
  return nodes.filter(isTool).length > harmless.length;
}

export function dependsOnClass(policy: Policy): boolean {
  return [askingCondition(policy), policy.allowIf].some((one) => one && readsClass(one));
}

/** Where the class is compared with a text that no class is, which would silently never hold. */
export function findUnknownClass(expression: string): number | undefined {
  const classes: readonly string[] = CLASSES;
  const nodes = parsedNodes(expression);
  // A macro's variable of that name hides the tool.
  if (nodes.some((node) => node.op === "rcall" && node.args[2].some(isTool))) return undefined;
  return nodes
    .flatMap((node) => {
      if (node.op !== "==" && node.op !== "!=" && node.op !== "in") return [];
      if (!node.args.some((side) => isFieldOfTool(side, ["class", "sideEffect"]))) return [];
      return node.args.flatMap((side) => (side.op === "list" ? side.args : side));
    })
    .find(({ op, args }) => op === "value" && typeof args === "string" && !classes.includes(args))
    ?.start;
}
