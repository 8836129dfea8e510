import { withoutLeadIn } from "./intent";
import { termsOf } from "./words";

const MOST_PARTS = 8;
const SENTENCE_END = /(?<!\b(?:[A-Z]|Mrs?|Ms|Dr|St|vs|etc|e\.g|i\.e))[.?!]["')]?\s+|[;\n。？！；]/;
const SEQUENCE =
  /,? (?:and |but )?(?:then|after that|afterwards|finally|as well as)\b,? |,? and also |, also |然后|并且/i;
/** A place where another clause may start, or only another item of a list. */
const JOINT = /(,? and |, )/;
const VERB_AND_OBJECT =
  /^(?!(?:with|in|on|at|of|for|to|from|by|if|when|as|all|both|is|using|including)\b)[a-z]+ (?:the|an?|it|them|me|him|her|my|our|his|their|its|this|that|these|those|some|all|any)\b/;
const COMMON_VERBS = new Set(
  `add analyse analyze assign book calculate cancel check close compare convert create delete
  download fetch find generate get give how list look make merge notify play post provide read
  remove retrieve run save search send set show summarise summarize tell translate update upload
  what when where which who write`.split(/\s+/),
);

function startsClause(text: string): boolean {
  const verb = withoutLeadIn(text).split(" ", 1)[0] ?? "";
  return COMMON_VERBS.has(verb) || VERB_AND_OBJECT.test(text);
}

function clausesOf(sentence: string): string[] {
  const [first = "", ...rest] = sentence.split(JOINT);
  const clauses = [first];
  for (let at = 0; at < rest.length; at += 2) {
    const [joint = "", next = ""] = [rest[at], rest[at + 1]];
    const hasSaidEnough = termsOf(withoutLeadIn(clauses.at(-1) ?? "")).length > 1;
    if (hasSaidEnough && startsClause(next)) clauses.push(next);
    else clauses.push(`${clauses.pop()}${joint}${next}`);
  }
  return clauses;
}

/** The sentences and clauses of a request that may each need a tool; none if it has just one. */
export function partsOf(request: string): string[] {
  const parts = request
    .split(SENTENCE_END)
    .flatMap((sentence) => sentence.split(SEQUENCE))
    .flatMap(clausesOf)
    .map((part) => part.trim())
    .filter((part) => termsOf(withoutLeadIn(part)).length > 0);
  if (parts.length < 2) return [];
  const perPart = Math.ceil(parts.length / MOST_PARTS);
  return Array.from({ length: Math.ceil(parts.length / perPart) }, (_, at) =>
    parts.slice(at * perPart, (at + 1) * perPart).join(". "),
  );
}
