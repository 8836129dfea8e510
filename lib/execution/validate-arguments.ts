import type { Subject } from "@/lib/access/condition";
import { type ToolDefinition, withoutOverlay } from "@/lib/catalog/definition";
import type { HydratedVersion } from "@/lib/catalog/hydrate";
import { Failure, messageOf } from "@/lib/platform/errors";
import { isJsonObject, type JsonObject, pointerTo } from "@/lib/platform/json";
import { compileSchema, type SchemaProblem, type Validator } from "@/lib/platform/json-schema";
import type { Platform } from "@/lib/platform/platform";
import { type Repaired, repairStrings, TOO_MUCH_TO_REPAIR } from "@/lib/platform/repair-strings";
import { mostTelling } from "@/lib/platform/schema-bounds";
import { cutText } from "@/lib/platform/text";
import { withHints } from "./argument-hints";
import { pinAround, sentThoughWithheld, withPins } from "./pins";
import { executionState } from "./state";

type Checked = Repaired<JsonObject> & { problems: SchemaProblem[] };

export interface ReadArguments extends Checked {
  /** Keys that the schema does not name, whether or not it allows them. */
  unnamed: SchemaProblem[];
  /** A pin that gave no value, or none that the tool takes. The call must be refused. */
  failedPin?: string;
}

const REPORTED = 20;

function validatorOf(ctx: Platform, { version, definition }: HydratedVersion): Validator {
  const cache = executionState(ctx).validators;
  let validator = cache.get(version.digest);
  if (!validator) {
    try {
      validator = compileSchema(withoutOverlay(definition).inputSchema);
    } catch (error) {
      const reason = `cannot be checked, as the tool's own schema is broken (${messageOf(error)})`;
      validator = () => [{ path: "/", reason }];
    }
    cache.set(version.digest, validator);
  }
  return validator;
}

/** Models write `null` for a parameter that they mean to leave out, and a URL has no way to say it. */
function withoutNullParameters(
  { binding, inputSchema }: ToolDefinition,
  sent: JsonObject,
): Repaired<JsonObject> {
  const required = [inputSchema.required].flat();
  const isOptionalParameter = (name: string): boolean => {
    const placement = binding.arguments?.[name];
    return isJsonObject(placement) && placement.in !== "body" && !required.includes(name);
  };
  const dropped = Object.keys(sent).filter(
    (name) => sent[name] === null && isOptionalParameter(name),
  );
  if (dropped.length === 0) return { value: sent, paths: [] };
  return {
    value: Object.fromEntries(Object.entries(sent).filter(([name]) => !dropped.includes(name))),
    paths: dropped.map((name) => pointerTo("", name)),
  };
}

function check(validate: Validator, schema: JsonObject, given: Repaired<JsonObject>): Checked {
  const problems = validate(given.value);
  // A string in valid arguments stands where the schema admits one.
  if (problems.length === 0) return { ...given, problems };
  const repaired = repairStrings(schema, given.value);
  if (!repaired)
    return { ...given, problems: [{ path: "/", reason: TOO_MUCH_TO_REPAIR }, ...problems] };
  const { value, paths } = repaired;
  return {
    value,
    paths: given.paths.concat(paths),
    problems: paths.length > 0 ? validate(value) : problems,
  };
}

/** Fills in an overlay's pins, and refuses what it withholds. */
function underOverlay(
  { subject }: { subject: Subject },
  definition: ToolDefinition,
  own: Checked,
  checkAgain: (given: Repaired<JsonObject>) => Checked,
): Omit<ReadArguments, "unnamed"> {
  const { overlay } = definition;
  if (!overlay) return own;
  const { value, problems, failedPin } = withPins(overlay, subject, own.value);
  const whole = overlay.pinned ? checkAgain({ paths: own.paths, value }) : own;
  const pinAt = ({ path }: SchemaProblem): string | undefined => pinAround(overlay, path);
  return {
    ...whole,
    problems: [
      ...sentThoughWithheld(withoutOverlay(definition), overlay, own.value),
      ...problems,
      ...whole.problems.filter((one) => !pinAt(one)),
    ],
    failedPin: failedPin ?? whole.problems.map(pinAt).find(Boolean),
  };
}

/** The arguments that a call goes on with. Only pins are filled in, and no value changes its meaning. */
export function readArguments(
  ctx: Platform & { subject: Subject },
  tool: HydratedVersion,
  sent: JsonObject,
): ReadArguments {
  const { definition } = tool;
  const listed = withoutOverlay(definition);
  const checkOf = (given: Repaired<JsonObject>): Checked =>
    check(validatorOf(ctx, tool), listed.inputSchema, given);
  // Repaired first, since an object that came as text may hold a pinned key or need one.
  const read = underOverlay(ctx, definition, checkOf(withoutNullParameters(listed, sent)), checkOf);
  return { ...read, ...withHints(definition, read.value, read.problems) };
}

function inWords(problems: SchemaProblem[]): string {
  const listed = problems.map(({ path, reason }) => `${cutText(path, 200)} ${reason}`).join("; ");
  return listed.replace(/(?<!\?)$/, ".");
}

/** For a call that goes on with keys that its schema does not name. */
export function warningOf({ unnamed }: ReadArguments): string | undefined {
  if (unnamed.length === 0) return undefined;
  const said = unnamed.map((one) => ({
    ...one,
    reason: one.reason.replace(/leave it out, or |; leave it out$/, ""),
  }));
  return `The call was made, but the backend may have ignored part of it: ${inWords(said)} Check its effect.`;
}

/** `unseenSchema` is for a run that was never shown it. */
export function invalidArguments(read: ReadArguments, unseenSchema?: JsonObject): Failure {
  // A key in the wrong place is often why a required one is missing.
  const all = [...read.problems, ...read.unnamed];
  const distinct = new Map(all.map((one) => [`${one.path} ${one.reason}`, one]));
  const problems = mostTelling([...distinct.values()], REPORTED, (one) => one.path);
  const next = unseenSchema ? "Correct them by details.inputSchema" : "Correct them";
  return new Failure(
    "invalid_arguments",
    `The arguments do not fit the tool's input schema: ${inWords(problems)} ${next} and call again.`,
    {
      details: { problems, ...(unseenSchema && { inputSchema: unseenSchema }) },
      explanation: {
        paths: problems.map((one) => cutText(one.path, 200)),
        ...(unseenSchema && { schemaSent: true }),
      },
    },
  );
}
