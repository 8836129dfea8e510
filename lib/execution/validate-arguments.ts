import type { ToolDefinition } from "@/lib/catalog/definition";
import type { HydratedVersion } from "@/lib/catalog/hydrate";
import { Failure, messageOf } from "@/lib/platform/errors";
import { isJsonObject, type JsonObject, pointerTo } from "@/lib/platform/json";
import { compileSchema, type Validator } from "@/lib/platform/json-schema";
import type { Platform } from "@/lib/platform/platform";
import { type Repaired, repairStrings, TOO_MUCH_TO_REPAIR } from "@/lib/platform/repair-strings";
import { mostTelling } from "@/lib/platform/schema-bounds";
import { cutText } from "@/lib/platform/text";
import { executionState } from "./state";

type ReadArguments = Repaired<JsonObject> & { problems: ReturnType<Validator> };

const REPORTED = 20;

function validatorOf(ctx: Platform, { version, definition }: HydratedVersion): Validator {
  const cache = executionState(ctx).validators;
  let validator = cache.get(version.digest);
  if (!validator) {
    try {
      validator = compileSchema(definition.inputSchema);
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

/** The arguments that a call goes on with. Nothing is filled in, and no value changes its meaning. */
export function readArguments(
  ctx: Platform,
  tool: HydratedVersion,
  sent: JsonObject,
): ReadArguments {
  const validate = validatorOf(ctx, tool);
  const given = withoutNullParameters(tool.definition, sent);
  const problems = validate(given.value);
  // A string in valid arguments stands where the schema admits one.
  if (problems.length === 0) return { ...given, problems };
  const repaired = repairStrings(tool.definition.inputSchema, given.value);
  if (!repaired)
    return { ...given, problems: [{ path: "/", reason: TOO_MUCH_TO_REPAIR }, ...problems] };
  const { value, paths } = repaired;
  return {
    value,
    paths: given.paths.concat(paths),
    problems: paths.length > 0 ? validate(value) : problems,
  };
}

export function refuseIfInvalid({ problems: found }: ReadArguments): void {
  if (found.length === 0) return;
  const distinct = new Map(found.map((one) => [`${one.path} ${one.reason}`, one]));
  const problems = mostTelling([...distinct.values()], REPORTED, (one) => one.path);
  const listed = problems.map(({ path, reason }) => `${path} ${reason}`).join("; ");
  throw new Failure(
    "invalid_arguments",
    `The arguments do not fit the tool's input schema: ${listed}. Correct them and call again.`,
    {
      details: { problems },
      explanation: { paths: problems.map((one) => cutText(one.path, 200)) },
    },
  );
}
