import { z } from "zod";
import { isExactNumber } from "@/lib/platform/json";
import { DEFAULT_THRESHOLDS, GATE_STAGES } from "./stages";

/** Some programs write 0.9 with seventeen digits, and a threshold needs none of them. */
const asDouble = (given: unknown): unknown => (isExactNumber(given) ? Number(given) : given);
const share = z.preprocess(
  asDouble,
  z.number().min(0).max(1, "must be a share from 0 to 1, such as 0.9"),
);
const most = z.preprocess(asDouble, z.number().min(0));

const unlessSet = (name: keyof typeof DEFAULT_THRESHOLDS): string =>
  `${DEFAULT_THRESHOLDS[name]} unless set`;

/** Unauthorized candidates have no threshold: one fails the gate. */
export const thresholdsSchema = z
  .strictObject({
    recall: share.describe(
      `Least share of cases in which an acceptable tool came back; ${unlessSet("recall")}`,
    ),
    precision: share.describe("Least mean share of the returned tools that are acceptable"),
    ndcg: share.describe(
      "Least mean nDCG at the case's limit, with every acceptable tool relevant",
    ),
    abstention: share.describe(
      `Least share of \`noTool\` cases in which nothing came back; ${unlessSet("abstention")}`,
    ),
    hardNegatives: most.describe("Most cases in which an `avoid` tool ranked first"),
    setSize: most.describe("Most tools in the mean reply"),
    tokens: most.describe("Most estimated tokens in the mean reply"),
    latencyMs: most.describe("Most time for a search inside the server, at the 95th percentile"),
    selection: share.describe(
      `Least share of cases in which the model chose rightly; ${unlessSet("selection")}`,
    ),
    arguments: share.describe(
      `Least share of cases in which it gave the right arguments, or rightly asked; ${unlessSet("arguments")}`,
    ),
    required: z
      .array(z.enum(GATE_STAGES))
      .describe("Stages that fail the gate if they are skipped"),
  })
  .partial();
export type Thresholds = z.output<typeof thresholdsSchema>;
