import { useMemo, useState } from "react";
import { useDraft } from "@/components/drafts/use-draft";
import { readJsonObject } from "@/components/preview/json-object";
import { stringifyJson } from "@/lib/client/json";
import type { JsonObject } from "@/lib/platform/json";
import { type ArgumentField, argumentsOf, type Draft, draftOf, fieldsOf } from "./argument-fields";

interface ArgumentsEditor {
  fields: ArgumentField[];
  draft: Draft;
  setDraft: (draft: Draft) => void;
  /** Set while the arguments are typed as JSON instead of in the form. */
  json: string | undefined;
  setJson: (json: string) => void;
  /** By field, or under `json`. */
  problems: Record<string, string>;
  /** Gives the arguments, or shows what is wrong with them. */
  read: () => JsonObject | undefined;
  /** Stays where it is rather than lose anything that was typed. */
  switchTo: (mode: "form" | "json") => void;
}

interface Typed {
  draft: Draft;
  json?: string;
}

const BLANK: Typed = { draft: {} };

function typedAs(fields: ArgumentField[], args: JsonObject): Typed {
  const draft = draftOf(fields, args);
  return draft ? { draft } : { draft: {}, json: stringifyJson(args, 2) };
}

/** What is typed is kept under `name`, and out of the browser's storage if it began as `captured`. */
export function useArguments(
  name: string,
  schema: JsonObject,
  captured?: JsonObject,
): ArgumentsEditor {
  const fields = useMemo(() => fieldsOf(schema), [schema]);
  const [initial] = useState(() => (captured ? typedAs(fields, captured) : BLANK));
  const {
    draft: { draft, json },
    update,
  } = useDraft(name, initial, { secret: captured !== undefined });
  const setDraft = (draft: Draft): void => update({ draft });
  const setJson = (json: string): void => update({ json });
  const [problems, setProblems] = useState<Record<string, string>>({});

  function read(): JsonObject | undefined {
    if (json === undefined) {
      const typed = argumentsOf(fields, draft);
      setProblems(typed.problems);
      return Object.keys(typed.problems).length > 0 ? undefined : typed.value;
    }
    const { value = {}, problem } = readJsonObject(json);
    setProblems(problem ? { json: problem } : {});
    return problem ? undefined : value;
  }

  function switchTo(mode: "form" | "json"): void {
    const args = read();
    if (!args) return;
    const held = draftOf(fields, args);
    if (mode === "json") setJson(stringifyJson(args, 2));
    else if (!held)
      setProblems({ json: "The form has no place for some of this, so it stays as JSON." });
    else update({ draft: held, json: undefined });
  }

  return { fields, draft, setDraft, json, setJson, problems, read, switchTo };
}
