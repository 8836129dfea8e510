import type { Mirror } from "@/lib/catalog/mirror";
import { type ActorContext, audit, changeCatalog } from "@/lib/platform/change";
import { type Expected, etagOf, requireExpected, type Tagged } from "@/lib/platform/edits";
import { Failure } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import type { Agent } from "./agent";

export type NamedAgent = Agent & { name: string };

function unknownAgent(name: string): Failure {
  return new Failure("not_found", `There is no agent named ${name}. Create it or leave it out.`);
}

export function agentNamed(mirror: Mirror, name: string): Agent {
  const agent = mirror.agents.get(name);
  if (!agent) throw unknownAgent(name);
  return agent as Agent;
}

export async function listAgents(ctx: Platform): Promise<NamedAgent[]> {
  const rows = await ctx.db.agent.findMany({ orderBy: { name: "asc" } });
  return rows.map(({ name, definition }) => ({ name, ...(definition as Agent) }));
}

async function storedAgent(
  ctx: Platform,
  name: string,
  expected: Expected = {},
): Promise<Agent | undefined> {
  const row = await ctx.db.agent.findUnique({ where: { name } });
  const agent = row?.definition as Agent | undefined;
  requireExpected(expected, `The agent ${name}`, agent && etagOf(agent));
  return agent;
}

export async function getAgent(ctx: Platform, name: string): Promise<Tagged<NamedAgent>> {
  const agent = await storedAgent(ctx, name);
  if (!agent) throw unknownAgent(name);
  return { name, ...agent, etag: etagOf(agent) };
}

export function putAgent(
  ctx: ActorContext,
  name: string,
  definition: Agent,
  expected?: Expected,
): Promise<Tagged<NamedAgent>> {
  return changeCatalog(ctx, "brief", async (tx) => {
    const before = await storedAgent(tx, name, expected);
    const where = { name };
    await tx.db.agent.upsert({ where, create: { name, definition }, update: { definition } });
    await audit(tx, { action: "agent.put", subject: name, before, after: definition });
    return { name, ...definition, etag: etagOf(definition) };
  });
}

export function deleteAgent(
  ctx: ActorContext,
  name: string,
  expected?: Expected,
): Promise<{ name: string }> {
  return changeCatalog(ctx, "brief", async (tx) => {
    const before = await storedAgent(tx, name, expected);
    if (!before) throw unknownAgent(name);
    await tx.db.agent.delete({ where: { name } });
    await audit(tx, { action: "agent.delete", subject: name, before });
    return { name };
  });
}
