import { z } from "zod";
import { contract, OWN_SOURCE } from "../contract";
import { updateSource } from "./sources";

export const previewSourceChange = contract({
  method: "POST",
  path: "/api/v1/sources/{name}/impact",
  summary: "See whom the sync after a change to a source would affect; saves nothing",
  description:
    "Send the body of the PATCH. The answer covers neither `access` nor credentials that stop working.\n\nNo address in the body is contacted. An MCP server is taken to list the same tools at its new URL, and a spec is fetched only from its saved `specUrl`.",
  access: ["admin"],
  reach: { sources: OWN_SOURCE },
  params: updateSource.params,
  body: updateSource.body,
  reply: z.object({
    revoked: z.int().describe("Versions that run now and would be revoked"),
    tools: z.array(z.string()).describe("The first twenty tools with such a version"),
    toolCount: z.int().describe("How many tools have one"),
    pending: z.int().describe("New versions that would wait for review"),
    outOfService: z.int().describe("Tools that would be left without an active version"),
    removed: z.int().describe("Those of them that the source would no longer list"),
    liveRuns: z.int().describe("Agents' runs that hold a version that would be revoked"),
    agents: z.array(z.string()).describe("Agents that list a tool with such a version"),
    heldReason: z.string().optional().describe("Why none of it would happen until forced"),
    exact: z.boolean().describe("If not, the spec was not read, and these are the worst case"),
  }),
  failures: ["conflict", "invalid_source"],
  largeBody: true,
});
