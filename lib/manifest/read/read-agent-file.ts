import { parse } from "node:path";
import { agentNameSchema, agentSchema, parseEntry } from "@/lib/access/agent";
import type { JsonObject } from "@/lib/platform/json";
import { about } from "@/lib/platform/reading/check";
import { RUNNER_FIELDS } from "../file-schema";
import { readAgentServer } from "./read-servers";
import {
  declare,
  isValidName,
  noteOrigin,
  type Reader,
  readValue,
  report,
  reportUnknownKeys,
} from "./reader";

const AGENT_KEYS = Object.keys(agentSchema.shape);
const KEYS = [...AGENT_KEYS, "mcp_servers", ...Object.keys(RUNNER_FIELDS)];

export function isAgentFile(value: JsonObject): boolean {
  // Desktop clients keep a `model` among their preferences too.
  if (["sources", "agents", "policies", "groups", "mcpServers"].some((key) => key in value))
    return false;
  const marks = ["system_prompt", "discoverable_tools", "fallback_tools", "mcp_servers", "model"];
  return Array.isArray(value.tools) || marks.some((key) => key in value);
}

/** A file that is one agent, named by its `name` or else after the file. */
export function readAgentFile(reader: Reader): void {
  const { file, value } = reader.document;
  reportUnknownKeys(reader, KEYS);
  const servers = value.mcp_servers ?? [];
  if (!Array.isArray(servers)) {
    report(reader, about(["mcp_servers"], "must be a list, each entry starting with - name:"));
  }
  const added = (Array.isArray(servers) ? servers : []).flatMap((server, index) =>
    readAgentServer(reader, server, ["mcp_servers", index]),
  );

  const own = Object.entries(value).filter(
    ([key, one]) => AGENT_KEYS.includes(key) && one !== null,
  );
  const agent = readValue(reader, agentSchema, Object.fromEntries(own), []);
  const name = String(value.name || parse(file).name)
    .trim()
    .replace(/\s+/g, "-");
  if (!isValidName(reader, agentNameSchema, name, ["name"]) || !agent) return;

  const listed = [...(agent.tools ?? []), ...(agent.discoverable_tools ?? [])];
  const written = new Set(listed.map((entry) => parseEntry(entry).pattern));
  for (const { list, pattern, path } of added) {
    // An entry that the file spells out, perhaps with a condition, has the say.
    if (written.has(pattern)) continue;
    noteOrigin(reader, ["agents", name, list, agent[list]?.length ?? 0], path);
    agent[list] = [...(agent[list] ?? []), pattern];
  }
  declare(reader, ["agents", name], agent, []);
}
