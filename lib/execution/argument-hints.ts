// Turns "this is wrong" into "this is what you meant", from what the model can see of the schema.
import { withheldBy } from "@/lib/catalog/apply-overlay";
import { type ToolDefinition, withoutOverlay } from "@/lib/catalog/definition";
import { isJsonObject, type JsonObject, pointerTo } from "@/lib/platform/json";
import { NOT_IN_SCHEMA, type SchemaProblem } from "@/lib/platform/json-schema";
import { folded, nearestOf, wordsOf } from "@/lib/platform/reading/did-you-mean";
import { type NamedProperty, namedProperties, namesAt } from "@/lib/platform/schema-places";
import { pinAround } from "./pins";
import { type UnnamedKey, unnamedKeys } from "./unnamed-keys";

const LONGEST_KEY = 200;
const LISTED_NAMES = 20;
const BESIDE_ARGUMENTS = ["select", "maxTokens", "idempotencyKey"];
const TOO_MUCH = {
  path: "/",
  reason: "is too much to check for unknown keys; send less in one call",
};

function holdsWords(name: string, other: string): boolean {
  return wordsOf(other).length > 0 && wordsOf(other).every((word) => wordsOf(name).includes(word));
}

/** `free` are the names of the key's object that the call could still give. */
function hintFor(
  { path, key, holder }: UnnamedKey,
  free: string[],
  named: NamedProperty[],
): string | undefined {
  const meant = (name?: string): string | undefined =>
    name && `did you mean ${pointerTo(path, name)}?`;
  const respelled = meant(nearestOf(key, free, 0));
  if (respelled) return respelled;

  const homes = named.filter(({ name }) => folded(name) === folded(key));
  const home = homes.find(({ pointer }) => pointer.startsWith(`${path}/`)) ?? homes[0];
  if (home && home.pointer !== pointerTo(path, home.name)) return `it belongs at ${home.pointer}`;
  if (!path && BESIDE_ARGUMENTS.includes(key))
    return "it belongs beside `arguments`, in execute_tool";

  const inner = isJsonObject(holder[key]) ? Object.keys(holder[key]) : [];
  if (inner.length > 0 && inner.every((name) => free.includes(name))) {
    return `its keys belong ${path ? `directly in ${path}` : "at the top level"}`;
  }
  const near =
    nearestOf(key, free, Math.min(Math.floor(key.length / 4), 3)) ??
    free.find((name) => holdsWords(key, name) || holdsWords(name, key));
  if (near || free.length === 0) return meant(near);
  return `leave it out, or use one of ${free.slice(0, LISTED_NAMES).join(", ")}${free.length > LISTED_NAMES ? ", …" : ""}`;
}

/** The problems in words that lead on, and the keys that the schema does not name. */
export function withHints(
  definition: ToolDefinition,
  args: JsonObject,
  found: SchemaProblem[],
): { problems: SchemaProblem[]; unnamed: SchemaProblem[] } {
  const { overlay = {} } = definition;
  const keys = unnamedKeys(withoutOverlay(definition).inputSchema, args, overlay.strict ?? false);
  const named = keys?.length || found.length ? namedProperties(definition.inputSchema) : [];
  const withheld = withheldBy(overlay);

  const unnamed = (keys ?? []).flatMap((one) => {
    const path = pointerTo(one.path, one.key);
    const isTold = found.some((other) => other.path === path && other.reason !== NOT_IN_SCHEMA);
    if (isTold || pinAround(overlay, path)) return [];
    const free = namesAt(one.place).filter(
      (name) => !Object.hasOwn(one.holder, name) && !withheld.includes(pointerTo(one.path, name)),
    );
    const hint = one.key.length < LONGEST_KEY && hintFor(one, free, named);
    return { path, reason: hint ? `is not in the schema; ${hint}` : NOT_IN_SCHEMA };
  });

  function hinted(problem: SchemaProblem): SchemaProblem {
    const { path, reason } = problem;
    if (reason === NOT_IN_SCHEMA) return unnamed.find((one) => one.path === path) ?? problem;
    // As with a comment's text, which is the `body` of the request's `body`.
    const namesake = reason === "must be object" && `${path}${path.slice(path.lastIndexOf("/"))}`;
    const isNamed = named.some(({ pointer }) => pointer === namesake);
    return isNamed ? { path, reason: `${reason}; did you mean ${namesake}?` } : problem;
  }
  const refused = overlay.strict ? (keys ? unnamed : [TOO_MUCH]) : [];
  return { problems: [...found.map(hinted), ...refused], unnamed };
}
