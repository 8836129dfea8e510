import type { ContextLimits } from "@/lib/platform/context-limits";

export interface Recipe {
  value: string;
  label: string;
  keyKind: "personal" | "service";
  /** What to do with the code. Backticks mark what is set in monospace. */
  where: string;
  code: (url: string, key: string, limits: ContextLimits) => string;
  next: string;
  /** The same, for someone who signs in and has no key. `url` is the endpoint's. */
  signIn?: { where: string; code: (url: string) => string; next: string };
}

const json = (value: object): string => JSON.stringify(value, null, 2);

function httpServer(url: string, key: string): object {
  return { url: `${url}/api/mcp`, headers: { Authorization: `Bearer ${key}` } };
}

/** The limits with each pair written by `write`. */
function listed(limits: ContextLimits, write: (name: string, value: number) => string): string[] {
  return Object.entries(limits).map(([name, value]) => write(name, value));
}

/** A personal key sends no run request, so it cannot set the limits itself. */
export function aboutLimits(keyKind: Recipe["keyKind"], limits: ContextLimits): string {
  if (keyKind === "service") {
    return "The `limits` keep replies small. A search gives its best match with a schema and the others as one line each in `more`; search for an id to get its schema. A result comes once, as text in `result.content` and without `structuredContent`, and a long one is shortened.";
  }
  const setting = listed(limits, (name, value) => `${name}=${value}`).join(",");
  return `To keep searches and results small, choose an agent for the key: it gets that agent's limits, and a new agent starts with some. For keys without an agent, start the server with \`TOOLCRIB_RUN_LIMITS=${setting}\`.`;
}

const GETS =
  "It gets `search_tools`, `execute_tool` and the agent's direct tools, and finds the rest by searching. Under a limit on results it also gets `read_result`, for the rest of one that was shortened.";

const IN_VS_CODE =
  "Run `MCP: Open User Configuration` from the command palette, and add this to the `mcp.json` that opens.";

export const RECIPES: [Recipe, ...Recipe[]] = [
  {
    value: "claude-code",
    label: "Claude Code",
    keyKind: "personal",
    where: "Run this in a terminal. Add `--scope user` to have it in every project.",
    code: (url, key) =>
      `claude mcp add --transport http toolcrib ${url}/api/mcp \\\n  --header "Authorization: Bearer ${key}"`,
    next: `Start Claude Code and check the connection with \`/mcp\`. ${GETS}`,
    signIn: {
      where: "Run this in a terminal.",
      code: (url) => `claude mcp add --scope user --transport http toolcrib ${url}`,
      next: "Start Claude Code, run `/mcp` and choose toolcrib.",
    },
  },
  {
    value: "claude-desktop",
    label: "Claude Desktop",
    keyKind: "personal",
    where:
      "Open Settings, Developer, Edit Config, and add this to `claude_desktop_config.json`. That file takes only local commands, so `toolcrib mcp` bridges to this server. If the app cannot find `toolcrib`, give its full path; in a checkout that is `bin/toolcrib.js`.",
    code: (url, key) =>
      json({
        mcpServers: {
          toolcrib: {
            command: "toolcrib",
            args: ["mcp"],
            env: { TOOLCRIB_URL: url, TOOLCRIB_KEY: key },
          },
        },
      }),
    next: `Quit Claude Desktop and open it again. ${GETS}`,
    signIn: {
      where:
        "Under Connectors, add a custom connector with this URL. Claude calls it from Anthropic's servers, so it must be reachable from the internet.",
      code: (url) => url,
      next: "Press Connect beside the new connector.",
    },
  },
  {
    value: "cursor",
    label: "Cursor",
    keyKind: "personal",
    where: "Add this to `~/.cursor/mcp.json`, which keeps the key out of your repositories.",
    code: (url, key) => json({ mcpServers: { toolcrib: httpServer(url, key) } }),
    next: `Reload Cursor and look for toolcrib in its MCP settings. ${GETS}`,
    signIn: {
      where: "Add this to `~/.cursor/mcp.json`.",
      code: (url) => json({ mcpServers: { toolcrib: { url } } }),
      next: "Connect toolcrib in Cursor's MCP settings.",
    },
  },
  {
    value: "vs-code",
    label: "VS Code",
    keyKind: "personal",
    where: IN_VS_CODE,
    code: (url, key) => json({ servers: { toolcrib: { type: "http", ...httpServer(url, key) } } }),
    next: `Start the server from \`MCP: List Servers\`. ${GETS}`,
    signIn: {
      where: IN_VS_CODE,
      code: (url) => json({ servers: { toolcrib: { type: "http", url } } }),
      next: "Start the server from `MCP: List Servers`.",
    },
  },
  {
    value: "typescript",
    label: "TypeScript",
    keyKind: "service",
    where: "In your backend, start a run for the signed-in user. Take the user from your session.",
    code: (url, key, limits) => `import { createClient } from "toolcrib/client";

const client = createClient({ url: "${url}", key: "${key}" });
const run = await client.startRun({
  principal: { tenantId: "acme", userId: "support-1" },
  limits: { ${listed(limits, (name, value) => `${name}: ${value}`).join(", ")} },
});
const found = await run.search("show the last refund");
const more = found.status === "ok" ? (found.more ?? []) : [];
console.log([...found.tools, ...more].map((tool) => tool.id));`,
    next: "Call a tool with `run.call(tool, args, { select })` and read the rest of a shortened result with `run.readResult(shortened.resultId)`. Or hand the run to a model with an adapter: `toolcrib/client/ai-sdk`, `toolcrib/client/anthropic` or `toolcrib/client/openai`.",
  },
  {
    value: "curl",
    label: "curl",
    keyKind: "service",
    where: "The service key starts a run. The run's own token then searches in it. This uses `jq`.",
    code: (url, key, limits) => `RUN=$(curl -sS ${url}/api/v1/runs \\
  -H "Authorization: Bearer ${key}" \\
  --json '{"principal": {"tenantId": "acme", "userId": "support-1"},
           "limits": {${listed(limits, (name, value) => `"${name}": ${value}`).join(", ")}}}')

curl -sS "${url}/api/v1/runs/$(jq -r .id <<< "$RUN")/search" \\
  -H "Authorization: Bearer $(jq -r .token <<< "$RUN")" \\
  --json '{"query": "show the last refund"}'`,
    next: "Call a tool with `POST /api/v1/runs/{id}/calls`, under the same token, and read the rest of a shortened result with `POST /api/v1/runs/{id}/results/{resultId}`.",
  },
];
