import { z } from "zod";
import { agentNameSchema } from "./agent";
import { approverSchema } from "./asker";
import { callConditionSchema } from "./condition";
import { CLASSES } from "./policy-terms";

export const MAX_POLICIES = 1000;

export const policyNameSchema = agentNameSchema;

export const policySchema = z.strictObject({
  description: z.string().max(1000).optional().describe("Why it is there, for operators"),
  tools: z
    .array(z.string().min(1).max(1000))
    .min(1)
    .max(1000)
    .describe(
      "Ids, or globs in which `*` stands for any text. Case matters. An entry that no id could match is refused; one that matches no tool today is saved with a warning",
    ),
  sideEffects: z
    .array(z.enum(CLASSES))
    .min(1, "must not be empty; leave it out to cover every class")
    .max(10)
    .optional()
    .describe(
      "Only tools of these classes. A tool whose class is unknown counts as `write`, and `write` does not include `destructive`",
    ),
  approval: z
    .union([z.boolean(), callConditionSchema])
    .optional()
    .describe(
      "A call waits for approval: always, or when this condition holds or throws. It sees what `allowIf` does",
    ),
  approver: approverSchema
    .optional()
    .describe("Who decides when it asks; by default an operator. The user, if all that ask say so"),
  allowIf: callConditionSchema
    .optional()
    .describe(
      "A call is refused unless this holds, as is replaying it or reading its kept result. CEL over `principal`, `context`, `input`, `arguments` (repaired, with pins filled in) and `tool` (`id`, `source`, and `class` or `sideEffect`)",
    ),
});
export type Policy = z.output<typeof policySchema>;
export type NamedPolicy = Policy & { name: string };

/** A policy as one of its tools shows it: without its entries, which name other sources' tools. */
export const appliedPolicySchema = z.object({
  name: z.string(),
  description: z.string().optional(),
  sideEffects: policySchema.shape.sideEffects,
  approval: z.union([z.boolean(), z.string()]).optional(),
  approver: approverSchema.optional(),
  allowIf: z.string().optional(),
});
export type AppliedPolicy = z.output<typeof appliedPolicySchema>;

export function appliedPolicy({ tools: _, ...applied }: NamedPolicy): AppliedPolicy {
  return applied;
}
