import {
  type Alias,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  type Scalar,
  visit,
  type YAMLError,
} from "yaml";
import { messageOf } from "../errors";
import {
  isExactNumber,
  type Json,
  type JsonObject,
  maskValue,
  readTypedNumber,
  unmaskValue,
} from "../json";
import { decodeText } from "../text";
import type { Path } from "./check";
import { checkValue, MAX_DOCUMENT_DEPTH } from "./check-value";

export interface Mistake {
  file: string;
  line: number;
  message: string;
}

export interface Document<Value = JsonObject> {
  file: string;
  value: Value;
  /** The line of what is at `path`, or of the nearest thing around it. */
  lineOf(path: Path): number;
}

const MAX_ALIASES = 100_000;

const NOT_UTF8 = "This is not UTF-8. Save the file as UTF-8.";

const NEEDS_QUOTES =
  "YAML gives a leading * or ! a meaning of its own. Put quotes around this value.";

const ADVICE: Partial<Record<YAMLError["code"], string>> = {
  DUPLICATE_KEY: "This key appears twice. Merge the two entries.",
  MULTIPLE_DOCS: "A second document starts here. Remove the --- or give it a file of its own.",
  BAD_ALIAS: NEEDS_QUOTES,
  TAG_RESOLVE_FAILED: NEEDS_QUOTES,
  TAB_AS_INDENT: "This line is indented with a tab. Use spaces.",
  BLOCK_AS_IMPLICIT_KEY:
    'This is not valid YAML. Check the indentation, and put quotes around a value that holds ": ".',
};

/** What comes along when text is copied from a page or a chat. */
const PASTED: [RegExp, string][] = [
  [/^```/, "This line is a Markdown fence. Remove it, and the one at the end."],
  [/\u00a0/, "This line holds a no-break space. Type its spaces again."],
];

export function formatMistake({ file, line, message }: Mistake): string {
  return `${file}:${line}: ${message}`;
}

/** Text that was decoded in the wrong encoding, as UTF-16 without a byte order mark is. */
export function findGarbled(file: string, text: string): Mistake | undefined {
  const at = text.search(/[\uFFFD\0]/);
  if (at < 0) return undefined;
  const line = text.slice(0, at).split(/\r\n?|\n/).length;
  return { file, line, message: NOT_UTF8 };
}

export function decodeFile(file: string, bytes: Uint8Array): string | Mistake {
  const lineOfFault = (): number => findGarbled(file, Buffer.from(bytes).toString())?.line ?? 1;
  return decodeText(bytes) ?? { file, line: lineOfFault(), message: NOT_UTF8 };
}

/** The library reads a number as a double, but keeps what was written. */
function exactValueOf({ value, source = "" }: Scalar): unknown {
  if (typeof value !== "number") return value;
  return readTypedNumber(/^0[xo][\da-f]+$/i.test(source) ? String(BigInt(source)) : source);
}

/** YAML reads the key `007` as 7 and `True` as true, which would name something else. */
function keepKeysAsWritten(section: unknown): void {
  for (const { key } of isMap(section) ? section.items : []) {
    if (isScalar(key) && typeof key.value !== "symbol") key.value = key.source;
  }
}

/** Reads YAML, and so JSON too. The keys of the section `ofNames` are taken as they are written. */
export function readYaml(
  file: string,
  written: string,
  ofNames?: string,
): Document<Json> | Mistake {
  const garbled = findGarbled(file, written);
  if (garbled) return garbled;
  const text = written.replace(/\r\n?/g, "\n");
  const lineCounter = new LineCounter();
  const yaml = parseDocument(text, { lineCounter, merge: true, prettyErrors: false });
  const lineAt = (offset: number): number => Math.max(1, lineCounter.linePos(offset).line);

  // An unknown tag is only a warning, but it drops the start of a condition such as `!context.x`.
  const [error] = [...yaml.errors, ...yaml.warnings];
  if (error) {
    const general = `This is not valid YAML or JSON: ${error.message}. Check its quotes and indentation.`;
    const line = lineAt(error.pos[0]);
    const pasted = PASTED.find(([sign]) => sign.test(text.split("\n")[line - 1] ?? ""))?.[1];
    return { file, line, message: pasted ?? ADVICE[error.code] ?? general };
  }

  if (ofNames) keepKeysAsWritten(yaml.get(ofNames));
  const anchors = new Set<string>();
  let dangling: Alias | undefined;
  visit(yaml, {
    Node(key, node) {
      const exact = isScalar(node) && exactValueOf(node);
      if (isExactNumber(exact)) {
        Object.assign(node, { value: key === "key" ? exact.text : maskValue(exact) });
      }
      if (!isAlias(node)) anchors.add(node.anchor ?? "");
      else if (!anchors.has(node.source)) dangling ??= node;
    },
  });
  if (dangling) {
    const message = `There is no anchor &${dangling.source} above. ${NEEDS_QUOTES}`;
    return { file, line: lineAt(dangling.range?.[0] ?? 0), message };
  }

  function lineOf(path: Path): number {
    let node: unknown = yaml.contents;
    let offset = yaml.contents?.range[0] ?? 0;
    for (const step of path) {
      if (isAlias(node)) node = node.resolve(yaml);
      const pair = isMap(node) ? node.items.find(({ key }) => String(key) === step) : undefined;
      node = isSeq(node) ? node.items[Number(step)] : pair?.value;
      const marked = pair?.key ?? node;
      if (isNode(marked)) offset = marked.range?.[0] ?? offset;
    }
    return lineAt(offset);
  }

  try {
    const masked: Json = yaml.toJS({ maxAliasCount: MAX_ALIASES });
    checkValue(masked, MAX_DOCUMENT_DEPTH);
    const value = unmaskValue(masked);
    return { file, value, lineOf };
  } catch (thrown) {
    return { file, line: 1, message: messageOf(thrown) };
  }
}
