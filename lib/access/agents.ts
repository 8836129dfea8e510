import type { Mirror } from "@/lib/catalog/mirror";
import { type ActorContext, audit, changeCatalog } from "@/lib/platform/change";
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

export function putAgent(ctx: ActorContext, name: string, definition: Agent): Promise<NamedAgent> {
  return changeCatalog(ctx, "brief", async (tx) => {
    const where = { name };
    const before = await tx.db.agent.findUnique({ where });
    await tx.db.agent.upsert({ where, create: { name, definition }, update: { definition } });
    await audit(tx, {
      action: "agent.put",
      subject: name,
      before: before?.definition,
      after: definition,
    });
    return { name, ...definition };
  });
}

export function deleteAgent(ctx: ActorContext, name: string): Promise<{ name: string }> {
  return changeCatalog(ctx, "brief", async (tx) => {
    const before = await tx.db.agent.findUnique({ where: { name } });
    if (!before) throw unknownAgent(name);
    await tx.db.agent.delete({ where: { name } });
    await audit(tx, { action: "agent.delete", subject: name, before: before.definition });
    return { name };
  });
}
