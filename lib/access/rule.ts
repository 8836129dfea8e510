import { z } from "zod";
import { labelsSchema } from "@/lib/platform/schemas";
import {
  type ConditionResult,
  conditionSchema,
  evaluateCondition,
  type Subject,
} from "./condition";

export const accessRuleSchema = z
  .strictObject({
    everyone: z.literal(true).optional().describe("Lets in every user. It stands alone"),
    tenants: labelsSchema
      .optional()
      .describe("The user's tenant is one of these. Every field given must pass, and case matters"),
    plans: labelsSchema.optional().describe("The user's plan is one of these"),
    roles: labelsSchema.optional().describe("The user has at least one of these roles"),
    regions: labelsSchema.optional().describe("The user's region is one of these"),
    environments: labelsSchema.optional().describe("The run's environment is one of these"),
    workflows: labelsSchema.optional().describe("The run's workflow is one of these"),
    stages: labelsSchema.optional().describe("The run's stage is one of these"),
    scopes: labelsSchema.optional().describe("The user has all of these scopes"),
    flags: labelsSchema.optional().describe("The user has all of these flags"),
    when: conditionSchema
      .optional()
      .describe(
        "CEL over `principal`, `context` and `input` that must be true. One that throws denies, so test for an optional key with `has()`. `matches()` takes RE2's syntax. A pattern that is written in the condition may also use look-around or back-references, and then throws after 100 ms",
      ),
  })
  .refine(
    (rule) => Object.keys(rule).length > 0,
    'is empty; name a condition, or say {"everyone": true}',
  )
  .refine(
    (rule) => !rule.everyone || Object.keys(rule).length === 1,
    'cannot have "everyone" beside conditions; leave one or the other out',
  );
export type AccessRule = z.output<typeof accessRuleSchema>;

export const failedConditionSchema = z.object({
  field: z.string(),
  needs: z.enum(["one_of", "all_of", "true"]),
  /** The listed values, or the CEL expression. */
  expected: z.array(z.string()),
  /** The subject's values; for CEL, "false" or "error". */
  actual: z.array(z.string()),
  /** What the expression threw. */
  error: z.string().optional(),
  /** What the expression read and did not find, such as `context.teir`. Never a value. */
  missingKey: z.string().optional(),
});
export type FailedCondition = z.output<typeof failedConditionSchema>;

type ListField = Exclude<keyof AccessRule, "everyone" | "when">;
type ListTest = [
  ListField,
  "one_of" | "all_of",
  (subject: Subject) => string[] | string | undefined,
];

const LIST_TESTS: ListTest[] = [
  ["tenants", "one_of", (subject) => subject.principal.tenantId],
  ["plans", "one_of", (subject) => subject.principal.plan],
  ["roles", "one_of", (subject) => subject.principal.roles],
  ["regions", "one_of", (subject) => subject.principal.region],
  ["environments", "one_of", (subject) => subject.environment],
  ["workflows", "one_of", (subject) => subject.workflow],
  ["stages", "one_of", (subject) => subject.stage],
  ["scopes", "all_of", (subject) => subject.principal.scopes],
  ["flags", "all_of", (subject) => subject.principal.flags],
];

/** Nothing if the expression was true. One that threw has failed. */
export function failureOf(
  field: string,
  expression: string,
  result: ConditionResult,
): FailedCondition[] {
  if (result === true) return [];
  const condition = { field, needs: "true" as const, expected: [expression] };
  if (result === false) return [{ ...condition, actual: ["false"] }];
  const { limit, ...fault } = result;
  return [{ ...condition, actual: [limit ? `over ${limit}` : "error"], ...fault }];
}

export function failedExpression(
  field: string,
  expression: string,
  subject: Subject,
): FailedCondition[] {
  return failureOf(field, expression, evaluateCondition(expression, subject));
}

/** The one function that decides a rule: it passes when nothing has failed. */
export function failedConditions(rule: AccessRule, subject: Subject): FailedCondition[] {
  const failed: FailedCondition[] = [];
  for (const [field, needs, valuesOf] of LIST_TESTS) {
    const expected = rule[field];
    if (!expected) continue;
    const actual = [valuesOf(subject) ?? []].flat();
    const many = actual.length > 50 && new Set(actual);
    const held = (value: string): boolean => (many ? many.has(value) : actual.includes(value));
    const passes = needs === "one_of" ? expected.some(held) : expected.every(held);
    if (!passes) failed.push({ field, needs, expected, actual });
  }
  return rule.when ? [...failed, ...failedExpression("when", rule.when, subject)] : failed;
}

/** The rest of a rule's conditions, with their values, to show why a subject is let in. */
export function metConditions(rule: AccessRule, subject: Subject): FailedCondition[] {
  const conditions = LIST_TESTS.flatMap(([field, needs, valuesOf]): FailedCondition[] => {
    const expected = rule[field];
    return expected ? [{ field, needs, expected, actual: [valuesOf(subject) ?? []].flat() }] : [];
  });
  if (rule.when)
    conditions.push({ field: "when", needs: "true", expected: [rule.when], actual: ["true"] });
  const failed = failedConditions(rule, subject).map(({ field }) => field);
  return conditions.filter(({ field }) => !failed.includes(field));
}
