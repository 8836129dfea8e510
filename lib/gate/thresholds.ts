import { z } from "zod";
import { isExactNumber } from "@/lib/platform/json";
import { GATE_STAGES } from "./stages";

/** Some programs write 0.9 with seventeen digits, and a threshold needs none of them. */
const asDouble = (given: unknown): unknown => (isExactNumber(given) ? Number(given) : given);
const share = z.preprocess(
  asDouble,
  z.number().min(0).max(1, "must be a share from 0 to 1, such as 0.9"),
);
const most = z.preprocess(asDouble, z.number().min(0));

/** Unauthorized candidates have no threshold: one fails the gate. */
export const thresholdsSchema = z
  .strictObject({
    recall: share,
    precision: share,
    ndcg: share,
    abstention: share,
    hardNegatives: most,
    setSize: most,
    tokens: most,
    latencyMs: most,
    selection: share,
    arguments: share,
    /** Stages that fail the gate if they cannot be measured. */
    required: z.array(z.enum(GATE_STAGES)),
  })
  .partial();
export type Thresholds = z.output<typeof thresholdsSchema>;
