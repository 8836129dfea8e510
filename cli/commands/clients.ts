import type { Command } from "commander";
import { pathSegment } from "@/lib/client/path-segment";
import type { AuthorizationView } from "@/lib/oauth/authorization";
import type { Page } from "@/lib/platform/page";
import { examples, jsonOption, type OutputOptions, print, table } from "../output";
import { findServer, request } from "../server";

const AUTHORIZATIONS = "/api/v1/authorizations";

function rowOf(client: AuthorizationView): string[] {
  const { id, clientName, host, verified, tenantId, userId, lastUsedAt } = client;
  const name = verified ? clientName : `${clientName} (unverified)`;
  return [id, name, host, tenantId, userId, lastUsedAt?.slice(0, 10) ?? "never"];
}

async function list(options: OutputOptions & { tenant?: string; user?: string }): Promise<void> {
  const { tenant = "", user = "" } = options;
  const items: AuthorizationView[] = [];
  let cursor: string | undefined = "";
  while (cursor !== undefined) {
    const path: string = `${AUTHORIZATIONS}?${new URLSearchParams({ tenant, user, cursor, limit: "200" })}`;
    const page = await request<Page<AuthorizationView>>(findServer(), "GET", path);
    items.push(...page.items);
    cursor = page.nextCursor;
  }
  const heading = ["ID", "CLIENT", "HOST", "TENANT", "USER", "LAST USED"];
  print(options, items, () => table([heading, ...items.map(rowOf)]));
}

async function revoke(id: string, options: OutputOptions): Promise<void> {
  const path = `${AUTHORIZATIONS}/${pathSegment(id)}`;
  const client = await request<AuthorizationView>(findServer(), "DELETE", path);
  print(
    options,
    client,
    ({ clientName, userId, tenantId }) => `Revoked "${clientName}" for ${userId} of ${tenantId}.`,
  );
}

export function addClients(program: Command): void {
  const clients = program
    .command("clients")
    .description("list and revoke the MCP clients that users have allowed")
    .addHelpText(
      "after",
      examples(
        "toolcrib clients list --tenant acme --user support-1",
        'toolcrib clients revoke "$ID"',
      ),
    );
  clients
    .command("list")
    .description("list the MCP clients that users allowed")
    .option("-t, --tenant <id>", "only this tenant's")
    .option("-u, --user <id>", "only this user's")
    .addOption(jsonOption())
    .action(list);
  clients
    .command("revoke <id>")
    .description("end a client's tokens at once")
    .addOption(jsonOption())
    .action(revoke);
}
