import { type Command, InvalidArgumentError, Option } from "commander";
import type { Reply } from "@/lib/api/contract";
import type { createKey, listKeys } from "@/lib/api/contracts/keys";
import { pathSegment } from "@/lib/client/path-segment";
import {
  addPrincipalOptions,
  list as listOf,
  type PrincipalOptions,
  principalOf,
} from "../options";
import { examples, jsonOption, type OutputOptions, print, say, table } from "../output";
import { findServer, request } from "../server";

type Key = Reply<typeof listKeys>["items"][number];

interface CreateOptions extends PrincipalOptions, OutputOptions {
  kind: Key["kind"];
  agent?: string;
  sources?: string[];
  tenants?: string[];
  expiresIn?: string;
}

const KEYS = "/api/v1/keys";
const HOUR_MS = 3_600_000;

/** "30d" or "12h" as the time that far from now. */
function timeIn(text: string): string {
  const [, count, unit] = /^([1-9]\d{0,3})([dh])$/i.exec(text.trim()) ?? [];
  if (!unit) throw new InvalidArgumentError("Give days or hours, such as 30d or 12h.");
  const hours = Number(count) * (unit.toLowerCase() === "d" ? 24 : 1);
  return new Date(Date.now() + hours * HOUR_MS).toISOString();
}

function stateOf({ revokedAt, expiresAt }: Key): string {
  if (revokedAt) return "revoked";
  if (!expiresAt) return "active";
  return Date.parse(expiresAt) <= Date.now() ? "expired" : `until ${expiresAt.slice(0, 10)}`;
}

function limitOf({ sources = [], tenants = [] }: Key): string {
  if (sources.length > 0) return `sources ${sources.join(",")}`;
  return tenants.length > 0 ? `tenants ${tenants.join(",")}` : "";
}

function keyRow(key: Key): string[] {
  const { id, kind, name, hint, principal, agent } = key;
  const user = principal ? `${principal.userId} of ${principal.tenantId}` : "";
  const holder = agent ? `${user}, as ${agent}` : user;
  return [id, kind, name, hint && `…${hint}`, stateOf(key), holder, limitOf(key)];
}

async function list(options: OutputOptions): Promise<void> {
  const { items } = await request<Reply<typeof listKeys>>(findServer(), "GET", KEYS);
  const heading = ["ID", "KIND", "NAME", "KEY", "STATE", "USER", "LIMITED TO"];
  print(options, items, () => table([heading, ...items.map(keyRow)]));
}

async function create(name: string, options: CreateOptions): Promise<void> {
  const { kind, agent, sources, tenants, expiresIn: expiresAt } = options;
  const { tenant, user, roles, scopes, flags, plan, region } = options;
  // A user given for another kind of key is passed on, for the server to refuse.
  const hasUser =
    kind === "personal" || [tenant, user, roles, scopes, flags, plan, region].some(Boolean);
  const body = {
    kind,
    name,
    agent,
    sources,
    tenants,
    expiresAt,
    principal: hasUser ? principalOf(options) : undefined,
  };
  const made = await request<Reply<typeof createKey>>(findServer(), "POST", KEYS, body);
  print(options, made, ({ key }) => key);
  say(`Created ${made.id}. Keep the key now: it cannot be shown again.`);
}

async function revoke(id: string, options: OutputOptions): Promise<void> {
  const key = await request<Key>(findServer(), "DELETE", `${KEYS}/${pathSegment(id)}`);
  print(options, key, ({ kind, name }) => `Revoked the ${kind} key "${name}".`);
}

export function addKeys(program: Command): void {
  const keys = program
    .command("keys")
    .description("list, create and revoke keys")
    .addHelpText(
      "after",
      examples(
        "toolcrib keys list",
        "toolcrib keys create backend --kind service --expires-in 90d",
        "toolcrib keys create billing-ci --kind admin --sources billing",
        "toolcrib keys create laptop --kind personal --tenant acme --user support-1",
        'toolcrib keys revoke "$KEY_ID"',
      ),
    );
  keys.command("list").description("list the keys").addOption(jsonOption()).action(list);
  const kind = new Option("-k, --kind <kind>", "what it may do")
    .choices(["admin", "service", "personal"])
    .makeOptionMandatory();
  addPrincipalOptions(
    keys
      .command("create <name>")
      .description("create a key and print it, this once")
      .addOption(kind)
      .option("-a, --agent <name>", "the agent that a personal key works as")
      .option("--sources <a,b>", "all that an admin key reaches (default: no limit)", listOf)
      .option("--tenants <a,b>", "all that a service key reaches (default: no limit)", listOf)
      .option("--expires-in <time>", "such as 30d or 12h (default: never)", timeIn)
      .addOption(jsonOption()),
  ).action(create);
  keys
    .command("revoke <id>")
    .description("revoke a key at once")
    .addOption(jsonOption())
    .action(revoke);
}
