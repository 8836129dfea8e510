// The library parses and walks an expression. This makes it count its steps, and see an exact number
// as a number.
import { TreeInterpreter, TYPE_EXPREF, TYPE_NUMBER } from "@jmespath-community/jmespath";
import { isContainer, isExactNumber, isJsonObject, isSameJson, type Json } from "../json";
import { keysIn, roughSize } from "../json-size";
import { spend } from "../steps";
import { compileSelect, type Expression } from "./compile";
import { compare, OWN_FUNCTIONS, spendOn } from "./functions";

/** The library's class, as far as it is used here, over our values. */
interface Interpreter {
  runtime: {
    _functionTable: Record<string, { _func(args: unknown[]): Json }>;
    getTypeName(value: unknown): number | undefined;
  };
  search(node: Expression, value: Json): Json;
  visit(node: Expression, value: Json): Json;
}

const Library = TreeInterpreter.constructor as new () => Interpreter;
/** An expression can repeat what it is given, and double that at each step. */
const MOST_GROWTH = 4;
const FREE_SIZE = 64 * 1024;

const HOLDS = {
  LT: (order: number) => order < 0,
  LTE: (order: number) => order <= 0,
  GT: (order: number) => order > 0,
  GTE: (order: number) => order >= 0,
};

const KEY_STEPS = 10;

export interface Projection {
  value: Json;
  /** A key that the expression looked for and never found, with the first value that lacked it. */
  missing?: { key: string; within: Json };
}

function spendOnMembers(value: Json): void {
  if (typeof value === "string") spend(value.length / 4);
  else if (Array.isArray(value)) spend(value.length);
  else if (isJsonObject(value)) spend(keysIn(value).length * KEY_STEPS);
}

/** The operand of which the library will ask whether it is empty, by listing its keys. */
function testedBy(node: Expression): Expression | undefined {
  if (node.type === "OrExpression" || node.type === "AndExpression") return node.left;
  if (node.type === "NotExpression") return node.child;
  return "condition" in node ? node.condition : undefined;
}

class Projector extends Library {
  /** By field of the expression: what lacked it first, or null once anything had it. */
  readonly lacking = new Map<Expression, Projection["missing"] | null>();
  readonly tested = new Set<Expression | undefined>();

  constructor() {
    super();
    const { runtime } = this;
    const libraryType = runtime.getTypeName.bind(runtime);
    runtime.getTypeName = (value) => {
      if (typeof value === "function") return TYPE_EXPREF;
      // The library takes any object with a key `expref` for an expression.
      return isExactNumber(value) ? TYPE_NUMBER : libraryType(isJsonObject(value) ? {} : value);
    };
    for (const [name, entry] of Object.entries(runtime._functionTable)) {
      const [own, library] = [OWN_FUNCTIONS[name], entry._func];
      entry._func = (args) => {
        (args as Json[]).forEach(spendOnMembers);
        return own ? own(...(args as never[])) : library.call(runtime, args);
      };
    }
  }

  override visit(node: Expression, value: Json): Json {
    spend(1);
    this.tested.add(testedBy(node));
    const found = this.evaluate(node, value);
    if (isJsonObject(found) && this.tested.has(node)) spendOnMembers(found);
    return found;
  }

  evaluate(node: Expression, value: Json): Json {
    switch (node.type) {
      case "Field": {
        const isThere = isJsonObject(value) && Object.hasOwn(value, node.name);
        if (isThere) this.lacking.set(node, null);
        else if (value !== null && !this.lacking.has(node)) {
          this.lacking.set(node, { key: node.name, within: value });
        }
        return isThere ? (value[node.name] as Json) : null;
      }
      case "ExpressionReference":
        return ((item: Json) => this.visit(node.child, item)) as unknown as Json;
      case "ValueProjection": {
        const base = this.visit(node.left, value);
        spendOnMembers(base);
        return isJsonObject(base)
          ? super.visit({ ...node, left: { type: "Current" } }, base)
          : null;
      }
      case "Flatten": {
        const base = this.visit(node.child, value);
        if (!Array.isArray(base)) return null;
        for (const item of base) spend(Array.isArray(item) ? item.length + 1 : 1);
        return base.flat();
      }
      case "Comparator": {
        const [a, b] = [this.visit(node.left, value), this.visit(node.right, value)];
        if (node.name !== "EQ" && node.name !== "NE") {
          const order = compare(a, b);
          return order === undefined ? null : HOLDS[node.name](order);
        }
        if (isContainer(a) && isContainer(b)) spendOn([a, b]);
        const isSame =
          isExactNumber(a) || typeof a === "string" ? compare(a, b) === 0 : isSameJson(a, b);
        return isSame === (node.name === "EQ");
      }
      case "Slice":
        spendOnMembers(value);
        return super.visit(node, value);
      default:
        return super.visit(node, value);
    }
  }
}

/** Throws if the expression does not suit the value. Call it `withinSteps`. */
export function project(select: string, whole: Json): Projection {
  const projector = new Projector();
  const value = projector.search(compileSelect(select), whole);
  if (roughSize(value, FREE_SIZE) > FREE_SIZE) {
    const most = MOST_GROWTH * roughSize(whole, Number.POSITIVE_INFINITY) + FREE_SIZE;
    if (roughSize(value, most) > most) {
      throw new Error(`its value is over ${MOST_GROWTH} times the size of the result`);
    }
  }
  return { value, missing: [...projector.lacking.values()].find(Boolean) ?? undefined };
}
