import { z } from "zod";
import { agentNameSchema, agentSchema } from "@/lib/access/agent";
import { contract } from "../contract";

const params = z.object({ name: agentNameSchema });
const namedAgentSchema = z.object({ name: z.string(), ...agentSchema.shape });

export const listAgents = contract({
  method: "GET",
  path: "/api/v1/agents",
  summary: "List the agents",
  access: ["viewer"],
  reach: {},
  reply: z.object({ items: z.array(namedAgentSchema) }),
});

export const getAgent = contract({
  method: "GET",
  path: "/api/v1/agents/{name}",
  summary: "Get an agent",
  access: ["viewer"],
  reach: {},
  params,
  reply: namedAgentSchema,
  tagged: true,
});

export const putAgent = contract({
  method: "PUT",
  path: "/api/v1/agents/{name}",
  summary: "Create or replace an agent, for the runs that start from now on",
  access: ["admin"],
  reach: {},
  params,
  body: agentSchema,
  reply: namedAgentSchema,
  tagged: true,
});

export const deleteAgent = contract({
  method: "DELETE",
  path: "/api/v1/agents/{name}",
  summary: "Delete an agent",
  access: ["admin"],
  reach: {},
  params,
  reply: z.object({ name: z.string() }),
  tagged: true,
});
