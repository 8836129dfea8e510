import { isJsonObject } from "@/lib/platform/json";
import { groupNameSchema } from "./grant";

export type Claims = Record<string, unknown>;

/** Dots lead into objects. A name may itself hold dots (`https://example.com/roles`), at any depth. */
export function claimAt(claims: Claims, path: string): unknown {
  if (Object.hasOwn(claims, path) && claims[path] !== null) return claims[path];
  for (const [name, inner] of Object.entries(claims)) {
    if (!path.startsWith(`${name}.`) || !isJsonObject(inner)) continue;
    const found = claimAt(inner, path.slice(name.length + 1));
    if (found !== undefined) return found;
  }
  return undefined;
}

const MOST_GROUPS_OF_A_PERSON = 5000;

export type GroupsRefusal = "no_groups" | "too_many_groups";

/** Entra ID sends one of these in place of a list that would make the token too long. */
function isLeftOut({ _claim_names: elsewhere, hasgroups }: Claims, claim: string): boolean {
  return (isJsonObject(elsewhere) && claim in elsewhere) || String(hasgroups) === "true";
}

/** A person's groups, from the first of the documents that has the claim. */
export function groupsIn(documents: Claims[], claim: string): string[] | GroupsRefusal {
  const value = documents.map((claims) => claimAt(claims, claim)).find((one) => one !== undefined);
  if (typeof value !== "string" && !Array.isArray(value)) {
    return documents.some((claims) => isLeftOut(claims, claim)) ? "too_many_groups" : "no_groups";
  }
  // One string is one group, whatever it holds: a DN has commas, and many names have spaces.
  const sent: unknown[] = [value].flat();
  if (sent.length > MOST_GROUPS_OF_A_PERSON) return "too_many_groups";
  // A long number may have been rounded into another group's id on its way here.
  const names = sent.map((one) => (Number.isSafeInteger(one) ? String(one) : one));
  return [...new Set(names.flatMap((one) => groupNameSchema.safeParse(one).data ?? []))];
}
