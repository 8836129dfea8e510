import { Help } from "commander";
import type { z } from "zod";
import { candidateSchema, caseFieldsSchema, fixedCallSchema, outcomeSchema } from "@/lib/gate/case";
import { thresholdsSchema } from "@/lib/gate/thresholds";
import { runRequestSchema } from "@/lib/runs/run-request";

const NAME_WIDTH = 13;

const FILES = `Files:
  The extension gives the format. YAML and JSON hold a list of cases, or \`cases\`
  and \`thresholds\`; .jsonl and .ndjson hold one case a line; .csv, .tsv and .txt
  hold one a row. A sheet's columns are the fields below, except \`limits\`, with
  the principal's as columns of their own:

    query,tenant,user,acceptable,notes
    show the last refund,acme,support-1,billing.refunds_list; billing.refunds_get,

  \`context\`, \`input\`, \`arguments\` and \`call\` hold JSON, and \`notes\` is ignored.
  A file with a mistake, or an unknown tool or agent, is refused whole (exit 2).`;

const MODEL = `  A case with \`candidates\`, \`arguments\` or \`ask\` also goes to the server's model,
  which is sent the query, \`state\`, the agent's system prompt and the candidates'
  definitions. Nothing that it calls is sent.`;

function descriptionOf(field: z.ZodType): string {
  // `.partial()` wraps each field, and leaves its description inside.
  const inner = "unwrap" in field && (field as z.ZodOptional<z.ZodType>).unwrap();
  return field.description ?? (inner ? descriptionOf(inner) : "");
}

function section(title: string, shape: Record<string, z.ZodType>): string {
  const help = new Help();
  const rows = Object.entries(shape).map(([name, field]) =>
    help.formatItem(name, NAME_WIDTH, descriptionOf(field), help),
  );
  return [title, ...rows].join("\n");
}

/** The reference for a file of cases, from the schemas that check it. */
export function gateHelp(): string {
  const ofRun = Object.keys(runRequestSchema.omit({ limits: true }).shape);
  const own = Object.entries(caseFieldsSchema.shape).filter(([name]) => !ofRun.includes(name));
  const parts = [
    FILES,
    section("A case:", Object.fromEntries(own)),
    `  It needs a \`query\` and a \`principal\`. These start its run, as in POST\n  /api/v1/runs: ${ofRun.join(", ")}.`,
    MODEL,
    section("A candidate:", candidateSchema.shape),
    section("A call:", fixedCallSchema.shape),
    section("An outcome:", outcomeSchema.shape),
    section("Thresholds (one without a default is checked only if set):", thresholdsSchema.shape),
  ];
  return `\n${parts.join("\n\n")}`;
}
