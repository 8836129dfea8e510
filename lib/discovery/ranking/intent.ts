import { ACTION_OF_VERB, type Action, actionOfWord } from "./actions";
import { isContentWord, wordsOf } from "./words";

/** What the wording of a request says about the kind of tool it needs. */
export interface Intent {
  /** The first word after any courtesies. */
  verb: string;
  /** `other` is an order with a verb that we do not know; `mixed` is parts that disagree. */
  action: Action | "other" | "mixed" | undefined;
  /** What its verb reverses: `pin`, for "unpin". */
  undoes: string | undefined;
  /** It is about the person asking: "my parcels". */
  isPersonal: boolean;
  /** With no action, it may still only look: "postal addresses", but not "verify addresses". */
  mayLook: boolean;
}

/** Words that come before the verb of a request and say nothing about it. */
const LEAD_IN = new RegExp(
  `^(?:(?:${[
    "please|kindly|hey|hi|hello|ok|okay|now|just|first|then|next|also|and|furthermore",
    "after that|afterwards|go ahead|let s|lets|let me|let us|[a-z]{2,}(?:[tkfd]|[ae]l|te|ve)ly",
    "(?:can|could|would|will|may) (?:you|i|we)|how (?:do|can|could|should|would) (?:i|we|you)|how to",
    "(?:i|we) (?:also |really |just )?(?:want|need|would like|d like|have|wish|am trying|m trying)(?: you)? to",
    "trying to|is there a way to|is it possible to|(?:help|assist) (?:me|us)(?: to| in| with| by)?",
    "(?:the )?(?:user|customer) (?:wants|needs|would like) to|(?:a )?tool (?:to|that|for)",
  ].join("|")}) )+`,
);
const PERSON =
  "him|her|them|(the|this|that|our|my|an?) (\\w+ )?(customer|client|user|member|guest)";
const DIGEST = "list|summary|overview|details";
const WH = "if|whether|why|who|which|what|how|when|where";
/** Idioms whose first word alone would mislead. The first that matches decides. */
const IDIOMS: [string, Intent["action"]][] = [
  // A question inside a sentence.
  [
    `(know|(figure|work) out|confirm|verify|audit|remind me|(i a?m )?(wondering|curious|not sure)) (${WH})`,
    "read",
  ],
  [
    "(i a?m )?(checking|looking (for|at|up))|(take|have) a look|(update|catch|walk) me (on|up|through)",
    "read",
  ],
  // What is taken down may be a note, and a delete is the worst wrong guess.
  [
    "take (down )?(\\w+ ){0,3}(s|his|her|their|number|address|name|notes?|details)\\b(?!.* (off|out)\\b)",
    "other",
  ],
  ["get rid|(take|tear) (\\w+ ){0,4}(off|down|out)", "delete"],
  // To get someone a thing, or to get a thing done.
  [`get (${PERSON}) (an?|another|some) (?!${DIGEST}|copy|report)\\w+`, "create"],
  ["(get|(i|we) (need|want)) (it|this|that) [a-z]{3,}ed|get [a-z]{3,}ed (when|about)", "other"],
  // "Get the account closed" is an order, and "get the date closed" is not.
  ["(get|(i|we) (need|want)) (the|this|that|my|our) (\\w+ )?\\w*[^s ] [a-z]{3,}ed$", undefined],
  ["put .* (in|into|on)|(i|we) should", "other"],
  [`(\\w+ me|give|return|(i|we) (need|want|d like)) (the |an? )?(${DIGEST}) of`, "read"],
  ["(pull|bring|dig) up|make sure|know|(i |we )?(need|want|d like) the", "read"],
  ["check (in|out|off)|return|(change|update) (history|log)|new \\w+[^sui ]s", undefined],
  ["(set|spin) up|new", "create"],
  ["make (the|this|that|my|our|it) \\w+", "update"],
  [`(give|tell) (?!me\\b|us\\b|${WH})\\w+|make (?!me\\b|an?\\b|new\\b)\\w+|start \\w+ing`, "other"],
  ["(open|file|start|register) (?!an?\\b|new\\b)\\w+", undefined],
  ["(draft|write) (\\w+ ){0,4}(message|email|mail|reply|letter|note|notice|response)", "compose"],
];
const IDIOM_PATTERNS = IDIOMS.map(([idiom, action]) => ({
  pattern: new RegExp(`^(${idiom})\\b`),
  action,
}));
/** Verbs that look at things in one API and change them in another. */
const EITHER_WAY =
  /^(analy[sz]e|audit|export|go through|grab|monitor|open (?!an?\b|new\b)|print|pull|review|scan|verify)\b/;
const QUESTION = new RegExp(
  `^(${[
    "what|whats|which|who|whose|whom|when|where|why|how|any|anything",
    "(in|on|at|for|by|to|from|since|under) (what|which|whom|when)",
    "is|are|am|was|were|does|did|has|(isn|aren|wasn|doesn|didn|hasn) t",
    "have (i|we|you|they|any|there|the)|do (i|we|they|you|any)",
    "(can|could|will|would|should) (the|this|that|an?|it|they|he|she|my|our)",
  ].join("|")})\\b`,
);
/** "colour of the door" and "my recent orders" name a thing to look at. */
const NOUN_PHRASE = new RegExp(
  `^(${[
    "my|our|all|every\\w*|recent|latest|last|top|current|upcoming|pending",
    "((an?|the) (\\w+ )?)?[a-z]+ of",
    "(\\w+ ){0,2}(details|info|information|history|status)$|info|information|history|status",
    "(?!thanks)([a-z]{2,}[^sui ]s|people) (that (are|were|have)|which|who|i|we|in|on|for|with|from|by|\\w+ing|\\w+ed)",
  ].join("|")})\\b`,
);
const NOUN = "(?!(an?|the|on|off|up|out|to|in|my|our|this|that|it|me) )[a-z]+";
/** "spare parts", "weight of a parcel" and "orders we sent". */
const BARE_NOUNS = new RegExp(
  `^(${[
    `(${NOUN} ){0,2}[a-z]{2,}[^sui ]s($| (for|in|on|across|per|since|like|i|we)\\b)`,
    `(${NOUN} ){1,3}(of|between)\\b`,
    `(${NOUN} ){1,2}(history|status|info|details|usage|summary) (for|on|about)\\b`,
    "(most|more|yesterday|today|(?!embed|shred)[a-z]{2,}[^e ]ed)\\b",
  ].join("|")})`,
);
const UNDO = /^un(?!der)(.+)/;
const VERB_AND_OBJECT =
  /^\w+ (the|an?|this|that|these|those|my|our|their|his|her|it|them|me|all|half|some\w*|every\w*|up|off|out)\b|^\w+ (\w+ ){1,2}\d+ (as|to|into|from|with|without)\b/;

/** A request without its courtesies, so that it starts at its verb if it has one. */
export function withoutLeadIn(text: string): string {
  return `${wordsOf(text).join(" ")} `.replace(LEAD_IN, "").trimEnd();
}

function actionOfRequest(request: string, verb: string): Intent["action"] {
  const idiom = IDIOM_PATTERNS.find(({ pattern }) => pattern.test(request));
  if (idiom) return idiom.action;
  if (QUESTION.test(request)) return "read";
  if (EITHER_WAY.test(request)) return undefined;
  const known = ACTION_OF_VERB.get(verb) ?? (VERB_AND_OBJECT.test(request) && actionOfWord(verb));
  if (known) return known;
  if (NOUN_PHRASE.test(request)) return "read";
  if (!isContentWord(verb) || !VERB_AND_OBJECT.test(request)) return undefined;
  return UNDO.test(verb) ? "delete" : "other";
}

export function intentOf(text: string): Intent {
  const request = withoutLeadIn(text);
  const verb = request.split(" ", 1)[0] ?? "";
  // A question mark after a courtesy only makes an order polite.
  const isAsked = /\?\s*$/.test(text) && request === wordsOf(text).join(" ");
  const action = actionOfRequest(request, verb);
  return {
    verb,
    action,
    undoes: action === "delete" ? UNDO.exec(verb)?.[1] : undefined,
    mayLook: isAsked || BARE_NOUNS.test(request) || EITHER_WAY.test(request),
    isPersonal: /\b(my|mine|myself|i|me)\b/.test(request.replace(/^\w+ me /, "")),
  };
}

export function onlyLooks({ action }: Intent): boolean {
  return action === "read" || action === "compose";
}

export function isOrder(intent: Intent): boolean {
  return intent.action !== undefined && intent.action !== "mixed" && !onlyLooks(intent);
}

/** A request often opens with background, so its intent is that of the parts that have one. */
export function intentOfParts(whole: Intent, parts: Intent[]): Intent {
  const [first, ...others] = parts.filter(({ action }) => action);
  if (!first) return whole;
  const agrees = (other: Intent): boolean =>
    other.action === first.action || (onlyLooks(other) && onlyLooks(first));
  const { verb, undoes, action } = first;
  return { ...whole, verb, undoes, action: others.every(agrees) ? action : "mixed" };
}
