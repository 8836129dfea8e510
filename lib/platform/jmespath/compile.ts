import { compile, TreeInterpreter } from "@jmespath-community/jmespath";
import { z } from "zod";
import { messageOf } from "../errors";
import { isJsonObject, maskText, unmaskValue } from "../json";

export type Expression = ReturnType<typeof compile>;

const MAX_LENGTH = 2000;
const QUOTED = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`(?:\\.|[^`\\])*`/gs;

/** The specification's, and four of the library's whose work is bounded by their input. */
const FUNCTIONS = new Set([
  ...["abs", "avg", "ceil", "contains", "ends_with", "floor", "join", "keys", "length", "map"],
  ...["max", "max_by", "merge", "min", "min_by", "not_null", "reverse", "sort", "sort_by"],
  ...["starts_with", "sum", "to_array", "to_number", "to_string", "type", "values"],
  ...["items", "lower", "split", "upper"],
]);

const TAKE_REFERENCES = ["sort_by", "min_by", "max_by", "map"];

function faultOf(node: Expression): string | undefined {
  switch (node.type) {
    case "Arithmetic":
    case "Unary":
      return 'it has no arithmetic. Put a key such as "created-at" in double quotes';
    case "LetExpression":
    case "Variable":
      return "it has no variables";
    case "Slice":
      return node.step === 0 ? "a slice's step cannot be 0" : undefined;
    case "Function": {
      const { name, children } = node;
      if (!FUNCTIONS.has(name)) return `it has no function ${name}()`;
      const takes = TreeInterpreter.runtime._functionTable[name]?._signature ?? [];
      const least = takes.filter(({ optional }) => !optional).length;
      const isTooMany = children.length > takes.length && !takes.at(-1)?.variadic;
      const isWrong = children.length < least || isTooMany;
      return isWrong ? `${name}() takes ${least} argument${least === 1 ? "" : "s"}` : undefined;
    }
    default:
      return undefined;
  }
}

/** `within` is the function of which `node` is an argument. */
function check(node: unknown, within?: unknown): void {
  if (Array.isArray(node)) for (const one of node) check(one, within);
  if (!isJsonObject(node) || node.type === "Literal") return;
  if (node.type === "ExpressionReference" && !TAKE_REFERENCES.includes(String(within))) {
    throw new Error(`& belongs in ${TAKE_REFERENCES.join(", ")}`);
  }
  const fault = faultOf(node as unknown as Expression);
  if (fault) throw new Error(fault);
  for (const part of Object.values(node)) check(part, node.type === "Function" && node.name);
}

/** Throws if it is not JMESPath. A long number in a literal keeps its digits. */
export function compileSelect(text: string): Expression {
  if (/['"`]/.test(text.replace(QUOTED, ""))) throw new Error("a quote is not closed");
  const masked = text.replace(QUOTED, (quoted) =>
    quoted.startsWith("`") ? `\`${maskText(quoted.slice(1, -1))}\`` : quoted,
  );
  // Models also write `open` for `"open"`, as the specification once allowed.
  const expression = compile(masked, { enable_legacy_literals: true });
  check(expression);
  return unmaskValue(expression);
}

export const selectSchema = z
  .string()
  .trim()
  .min(1, "must be JMESPath, such as [].name; or leave it out")
  .max(MAX_LENGTH)
  .superRefine((text, refinement) => {
    try {
      if (text && text.length <= MAX_LENGTH) compileSelect(text);
    } catch (error) {
      const reason = messageOf(error)
        .replace(/^Syntax error: |\.$/g, "")
        .replace(/.*\bEOF\b.*/, "it ends too soon");
      const example = "An example: [?state == 'open' && id > `5`].{id: id, by: user.login}";
      refinement.addIssue({ code: "custom", message: `is not JMESPath: ${reason}. ${example}` });
    }
  });
