import type { Command } from "commander";
import { pathSegment } from "@/lib/client/path-segment";
import type { Grant, Group } from "@/lib/identity/grant";
import { addGrantOptions, grantText } from "../grant";
import { examples, jsonOption, type OutputOptions, print, table } from "../output";
import { findServer, request } from "../server";

const GROUPS = "/api/v1/groups";

async function list(options: OutputOptions): Promise<void> {
  const { items } = await request<{ items: Group[] }>(findServer(), "GET", GROUPS);
  print(options, items, () =>
    table([["GROUP", "ROLE"], ...items.map((group) => [group.name, grantText(group)])]),
  );
}

async function set(name: string, options: OutputOptions & Grant): Promise<void> {
  const body = { role: options.role, sources: options.sources };
  const group = await request<Group>(findServer(), "PUT", `${GROUPS}/${pathSegment(name)}`, body);
  print(options, group, () => `Each member of "${name}" is now ${grantText(group)}.`);
}

async function remove(name: string, options: OutputOptions): Promise<void> {
  const removed = await request(findServer(), "DELETE", `${GROUPS}/${pathSegment(name)}`);
  print(options, removed, () => `"${name}" no longer gives a role.`);
}

export function addGroups(program: Command): void {
  const groups = program
    .command("groups")
    .description("give roles to single sign-on groups")
    .addHelpText(
      "after",
      examples(
        "toolcrib groups set /eng/payments --role owner --sources billing",
        'toolcrib groups remove "Platform Admins"',
      ),
    );
  groups
    .command("list")
    .description("list single sign-on groups that give a role")
    .addOption(jsonOption())
    .action(list);
  addGrantOptions(groups.command("set <group>"))
    .description("give a group's members a role, at once")
    .addOption(jsonOption())
    .action(set);
  groups
    .command("remove <group>")
    .description("end what a group gives, at once")
    .addOption(jsonOption())
    .action(remove);
}
