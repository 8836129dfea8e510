import { mergeEdits } from "@/components/drafts/changes";
import type { AccessRule } from "@/lib/access/rule";

type Rule = AccessRule | null;

/** "Everyone" takes no conditions, so where one person chose it and the other set some, those stay. */
export function mergeRules(base: Rule, mine: Rule, theirs: Rule): Rule {
  const merged = mergeEdits(base, mine, theirs);
  const { everyone: _, ...conditions } = merged ?? {};
  return Object.keys(conditions).length > 0 ? conditions : merged;
}
