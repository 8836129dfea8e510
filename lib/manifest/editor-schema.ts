import { z } from "zod";
import { agentSchema } from "@/lib/access/agent";
import { accessRuleSchema } from "@/lib/access/rule";
import type { JsonObject } from "@/lib/platform/json";
import {
  DESKTOP_SERVERS,
  IGNORED_KEY,
  RUNNER_FIELDS,
  SECTIONS,
  SOURCE_SCHEMAS,
} from "./file-schema";

const named = {
  type: z
    .string()
    .optional()
    .describe("The transport as other programs name it; only `sse` has an effect"),
  name: z.string().describe("The source's name"),
  discoverable: z
    .boolean()
    .optional()
    .describe("Whether its tools join the agent's `discoverable_tools` rather than its `tools`"),
};

const agentFile = z.strictObject({
  ...agentSchema.shape,
  mcp_servers: z
    .array(z.union([SOURCE_SCHEMAS.mcp.extend(named), SOURCE_SCHEMAS.stdio.extend(named)]))
    .optional()
    .describe(
      "MCP servers, which become sources and whose tools join this agent. A new one without `access` is open to everyone. Agent files that are applied together may share a server, which then takes in the tools of each",
    ),
  ...RUNNER_FIELDS,
});

const configFile = z.strictObject({ ...SECTIONS, mcpServers: DESKTOP_SERVERS }).partial();

const FILE_NOTES =
  "YAML or JSON, in UTF-8 or in UTF-16 with a byte order mark. Keys that start with x- are ignored, so they can hold YAML anchors.";

/** The JSON Schema of config files and agent files, made from the schemas that check them. */
export function editorSchema(): JsonObject {
  const forms = [configFile, agentFile];
  const schema = z.toJSONSchema(z.union(forms), {
    // The draft that editors' YAML support is complete for.
    target: "draft-7",
    io: "input",
    override({ zodSchema, jsonSchema }) {
      // A URL may be written as `${NAME}`.
      if (jsonSchema.format === "uri") delete jsonSchema.format;
      if (zodSchema === accessRuleSchema) jsonSchema.minProperties = 1;
      if (forms.some((form) => form === zodSchema)) {
        jsonSchema.patternProperties = { [IGNORED_KEY.source]: {} };
      }
    },
  });
  return {
    title: "Toolcrib config file",
    description: FILE_NOTES,
    ...schema,
  } as unknown as JsonObject;
}
