// The library parses and walks an expression. This makes it count its steps, and see an exact number
// as a number.
import { TreeInterpreter, TYPE_EXPREF, TYPE_NUMBER } from "@jmespath-community/jmespath";
import { isContainer, isExactNumber, isJsonObject, isSameJson, type Json } from "../json";
import { jsonBytes } from "../json-size";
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
const FREE_BYTES = 64 * 1024;

const HOLDS = {
  LT: (order: number) => order < 0,
  LTE: (order: number) => order <= 0,
  GT: (order: number) => order > 0,
  GTE: (order: number) => order >= 0,
};

function spendOnMembers(value: Json): void {
  if (typeof value === "string") spend(value.length / 4);
  else if (isContainer(value)) spend((Array.isArray(value) ? value : Object.keys(value)).length);
}

class Projector extends Library {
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
    switch (node.type) {
      case "Field":
        return isJsonObject(value) && Object.hasOwn(value, node.name)
          ? (value[node.name] as Json)
          : null;
      case "ExpressionReference":
        return ((item: Json) => this.visit(node.child, item)) as unknown as Json;
      case "ValueProjection": {
        const base = this.visit(node.left, value);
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
        if (typeof a === "object" && typeof b === "object") [a, b].forEach(spendOn);
        const isSame = isExactNumber(a) ? compare(a, b) === 0 : isSameJson(a, b);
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

const projector = new Projector();

/** Throws if the expression does not suit the value. Call it `withinSteps`. */
export function project(select: string, value: Json): Json {
  try {
    const projected = projector.search(compileSelect(select), value);
    if (jsonBytes(projected) <= MOST_GROWTH * jsonBytes(value) + FREE_BYTES) return projected;
    throw new Error(`its value is over ${MOST_GROWTH} times the size of the result`);
  } finally {
    // It would hold on to the last value.
    projector.search({ type: "Current" }, null);
  }
}
