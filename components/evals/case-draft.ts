import { parseJson, stringifyJson } from "@/lib/client/json";
import type { EvalCase } from "@/lib/gate/case";

/** The fields that have a control, and the rest as JSON. */
export interface CaseDraft {
  fields: EvalCase;
  json: string;
}

type Fields = Record<string, unknown>;

export function draftOf(one: EvalCase): CaseDraft {
  const { query, principal, acceptable, avoid, forbidden, noTool, ...rest } = one;
  const { tenantId, userId, roles, scopes, ...facts } = principal;
  const others = { ...(Object.keys(facts).length > 0 && { principal: facts }), ...rest };
  const shown = { tenantId, userId, roles, scopes };
  return {
    fields: { query, principal: shown, acceptable, avoid, forbidden, noTool },
    json: stringifyJson(others, 2),
  };
}

function isFields(value: unknown): value is Fields {
  return (value as object | null | undefined)?.constructor === Object;
}

function isEmpty(value: unknown): boolean {
  return value === undefined || value === "" || (Array.isArray(value) && value.length === 0);
}

/** A field may be given in both places. Lists are joined, and of two values neither is dropped. */
function joined(shown: unknown, typed: unknown, path: string[]): unknown {
  if (typed === undefined || typed === shown) return shown;
  if (isEmpty(shown)) return typed;
  if (Array.isArray(shown) && Array.isArray(typed)) return [...new Set([...shown, ...typed])];
  if (!isFields(shown) || !isFields(typed)) {
    throw new Error(
      `"${path.join(".")}" is also set above, to something else. Remove one of the two.`,
    );
  }
  const keys = Object.keys({ ...shown, ...typed });
  return Object.fromEntries(
    keys.map((key) => [key, joined(shown[key], typed[key], [...path, key])]),
  );
}

function parsed(json: string): unknown {
  try {
    return parseJson(json.trim() || "{}");
  } catch {
    return undefined;
  }
}

/** The case with all that was typed, for the server to check, or why there can be none. */
export function caseOf({ fields, json }: CaseDraft): { body?: EvalCase; fault?: string } {
  const others = parsed(json);
  if (!isFields(others)) return { fault: "This is not a JSON object." };
  try {
    return { body: joined(fields, others, []) as EvalCase };
  } catch (error) {
    return { fault: (error as Error).message };
  }
}
