import { type Command, Option } from "commander";
import type { Grant } from "@/lib/identity/grant";
import { list } from "./options";

export function addGrantOptions(command: Command, { needsRole = true } = {}): Command {
  const role = new Option("-r, --role <role>", "what they may do")
    .choices(["viewer", "owner", "admin"])
    .makeOptionMandatory(needsRole);
  return command.addOption(role).option("--sources <a,b>", "all that an owner reaches", list);
}

/** Such as "owner of billing, crm". */
export function grantText({
  role,
  sources = [],
}: Omit<Grant, "role"> & { role: string | null }): string {
  return sources.length > 0 ? `${role} of ${sources.join(", ")}` : (role ?? "no access");
}
