import { readFileSync } from "node:fs";
import { type Command, InvalidArgumentError } from "commander";
import type { Principal } from "@/lib/identity/principal";
import { messageOf } from "@/lib/platform/errors";
import { isJsonObject, type JsonObject, parseJson } from "@/lib/platform/json";
import { CommandError, EXIT } from "./exit";

export interface PrincipalOptions extends Omit<Principal, "userId" | "tenantId"> {
  tenant?: string;
  user?: string;
}

export function wholeNumber(text: string): number {
  if (/^\d+$/.test(text.trim())) return Number(text);
  throw new InvalidArgumentError("Give a whole number.");
}

/** Takes `--roles a,b` and `--roles a --roles b` alike. */
export function list(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",").flatMap((one) => one.trim() || [])];
}

/** JSON as it is typed, `@file` for a file's, or `-` for standard input's. */
export async function readObject(label: string, given: string): Promise<JsonObject> {
  let value: unknown;
  try {
    const file = given === "-" ? 0 : given.startsWith("@") ? given.slice(1) : undefined;
    const { decodeText } = await import("@/lib/platform/text");
    const text = file === undefined ? given : decodeText(readFileSync(file));
    if (text === undefined) throw new Error("it is not UTF-8");
    value = parseJson(text);
  } catch (error) {
    throw new CommandError(`${label} cannot be read as JSON: ${messageOf(error)}.`, EXIT.usage);
  }
  if (isJsonObject(value)) return value;
  throw new CommandError(`${label} must be a JSON object, such as '{"id": "1"}'.`, EXIT.usage);
}

export function addPrincipalOptions(command: Command): Command {
  return command
    .optionsGroup("The user (the directory fills in what is left out):")
    .option("-t, --tenant <id>", "the tenant")
    .option("-u, --user <id>", "the user")
    .option("--roles <a,b>", "their roles", list)
    .option("--scopes <a,b>", "their scopes", list)
    .option("--flags <a,b>", "their feature flags", list)
    .option("--plan <name>", "their plan")
    .option("--region <name>", "their region");
}

export function principalOf(options: PrincipalOptions): Principal {
  const { tenant: tenantId, user: userId, roles, scopes, flags, plan, region } = options;
  if (tenantId && userId) return { tenantId, userId, roles, scopes, flags, plan, region };
  throw new CommandError("Say who is asking, with --tenant and --user.", EXIT.usage);
}
