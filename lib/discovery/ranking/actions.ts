import { termsOf } from "./words";

/** `compose` asks for text about something, which is no reason to do that thing. */
export type Action = "read" | "compose" | "create" | "update" | "delete";

const VERBS: Record<Action, string> = {
  read: `browse check compare count describe determine display download enumerate examine explore
    fetch find get give identify inspect investigate list locate look lookup obtain preview provide query
    read retrieve return search see show tell view`,
  compose: "compose draft explain outline summarise summarize",
  create: "add append create file generate insert make new open raise register start submit",
  update: "adjust alter amend change correct edit modify patch rename replace set update",
  delete: "clear delete destroy discard drop erase kill purge remove revoke trash wipe",
};

/** The verbs that APIs use for each action. */
export const USUAL_VERBS: Partial<Record<string, string[]>> = {
  create: ["create", "add"],
  update: ["update", "edit"],
  delete: ["delete", "remove"],
};

/** Words that so many names and requests have that they tell nothing of the subject. */
export const ROUTINE_TERMS = new Set(
  termsOf(`add all check create delete edit find get give list look make new one remove retrieve search
    see set show tell up update`),
);

export const ACTION_OF_VERB = new Map(
  Object.entries(VERBS).flatMap(([action, verbs]) =>
    verbs.split(/\s+/).map((verb) => [verb, action as Action] as const),
  ),
);

/** Descriptions say `Lists` or `Fetches` where names say `list` or `fetch`. */
export function actionOfWord(word: string): Action | undefined {
  return [word, word.replace(/s$/, ""), word.replace(/es$/, ""), word.replace(/ies$/, "y")]
    .map((form) => ACTION_OF_VERB.get(form))
    .find(Boolean);
}

export function actionOfTool(nameWords: string[], summaryWords: string[]): Action | undefined {
  return (
    actionOfWord(summaryWords[0] ?? "") ??
    nameWords.map((word) => ACTION_OF_VERB.get(word)).find(Boolean)
  );
}
