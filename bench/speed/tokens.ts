// What a model is sent for GitHub's API, with Toolcrib and without, counted with the `o200k_base`
// encoding. The run has no limits, and the searches are those of `requests/github.jsonl`.
import { readFileSync } from "node:fs";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import pg from "pg";
import { modelName } from "@/lib/catalog/tool-name";
import { runningPostgresUrl } from "@/lib/platform/embedded/postgres";
import { startRealNode } from "@/test/support/real-node";
import { median, printHeading, printRow } from "../measure";
import { bigSpecs } from "../real-specs";
import { search } from "./http";
import { requestsFor } from "./queries";

type Definition = { name: string; description: string; inputSchema: object };

function tokensOf(tools: Definition[]): number {
  const sent = tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    inputSchema,
  }));
  return countTokens(JSON.stringify(sent));
}

export async function benchTokens(): Promise<void> {
  const node = await startRealNode({ TOOLCRIB_EMBEDDING_MODEL: undefined });
  const db = new pg.Client(runningPostgresUrl(node.dataDir));
  try {
    const spec = readFileSync(bigSpecs().find(({ name }) => name === "github")?.file ?? "", "utf8");
    await node.admin.addSource("github", { type: "openapi", spec, baseUrl: node.url });
    await db.connect();
    const { rows } = await db.query("SELECT tool_id, definition FROM tool_versions");
    const whole = tokensOf(
      rows.map((row) => ({ name: modelName(row.tool_id), ...JSON.parse(row.definition) })),
    );
    const run = await node.admin.startRun();
    const searches: number[] = [];
    for (const query of requestsFor("github")) {
      searches.push(tokensOf((await search(node, run, query)).tools as Definition[]));
    }
    printHeading("Sent to the model", "Tokens", "Share");
    for (const [what, tokens] of [
      [`All ${rows.length.toLocaleString("en")} definitions`, whole],
      ["Upfront", tokensOf(run.tools)],
      ["The median search's answer", median(searches)],
    ] as const) {
      printRow(what, tokens, `${((100 * tokens) / whole).toFixed(2)}%`);
    }
  } finally {
    await db.end();
    await node.remove();
  }
}
