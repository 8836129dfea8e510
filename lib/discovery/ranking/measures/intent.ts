import { stem } from "porter2";
import { USUAL_VERBS } from "../actions";
import { onlyLooks } from "../intent";
import type { Profile } from "../profile";
import type { Measures } from "../weights";
import type { Contest } from "./contest";

/** Counts so many times over, to take back what the word has earned the tool in other signals. */
const VERB_MISTAKEN = 3;

/** To unpin is to delete a pin, but to unarchive a project is not to delete the project. */
function askedOf({ ask: { intent }, asked }: Contest, { titleTerms }: Profile): Contest["asked"] {
  if (!intent.undoes) return asked;
  return titleTerms.has(stem(intent.undoes)) || titleTerms.has(stem(intent.verb)) ? asked : "other";
}

export function byIntent(contest: Contest, profile: Profile): Measures {
  const asked = askedOf(contest, profile);
  if (asked === "mixed") return {};
  const { intent, terms } = contest.ask;
  const { action, tool, writes, verb, object } = profile;
  const { opening: term } = contest;
  const saysVerb = profile.nameTerms.has(term) || verb === term;
  const mayDelete = asked === "delete" || saysVerb || (!intent.action && terms.has(verb));
  const isUsual = Boolean(asked && USUAL_VERBS[asked]);
  const isUnusual = asked === "other" || asked === "unsure";
  // To archive a thing sets `archived`, and has nothing to do with getting an archive.
  const isMistaken = object === term && contest.isVerbAnOption;
  const mayServe = writes && !(intent.undoes && action === "create");
  return {
    writeForRead: onlyLooks(intent) && writes,
    changeForRead: onlyLooks(intent) && (action === "create" || action === "update"),
    otherAction: isUsual && action !== undefined && action !== asked,
    readForWrite: isUsual && action === "read",
    readForOrder:
      asked === "other" && action === "read" && verb !== term && (isMistaken ? VERB_MISTAKEN : 1),
    writeForOrder: mayServe && (asked === "other" || (!intent.action && saysVerb)),
    writeForUnsure: asked === "unsure" && writes,
    editForUnknownVerb: isUnusual && action === "update" && !contest.isVerbATitle,
    unaskedDelete: (action === "delete" || tool.sideEffect === "destructive") && !mayDelete,
  };
}
