import { z } from "zod";
import { type SearchRequest, searchRequestSchema } from "@/lib/discovery/search-request";
import { jsonObjectSchema } from "@/lib/platform/schemas";
import { type RunRequest, runRequestSchema } from "@/lib/runs/run-request";

export const MAX_CASES = 5000;

const toolIdSchema = z.string().trim().min(1).max(1000);
export const toolIdsSchema = z.array(toolIdSchema).max(1000);

const candidateSchema = z.strictObject({
  id: toolIdSchema,
  /** By default the active one. */
  version: z.int().positive().optional(),
  /** Shown to the model in place of the tool's own. */
  description: z.string().max(10_000).optional(),
});
export type Candidate = z.output<typeof candidateSchema>;

const DECISIONS = [
  "allowed",
  "approval_required",
  "not_authorized",
  "tool_not_found",
  "invalid_arguments",
] as const;

const fixedCallSchema = z.strictObject({
  tool: toolIdSchema,
  /** Pins the call to the schema that it was written for. */
  version: z.int().positive().optional(),
  arguments: jsonObjectSchema.optional(),
  decision: z.enum(DECISIONS).default("allowed"),
  /** Only with this is the call really sent. */
  outcome: z
    .strictObject({
      status: z.enum(["ok", "tool_error"]).default("ok"),
      /** Fields that the result must have; it may have others. */
      result: z.unknown().optional(),
      contains: z.string().min(1).optional(),
    })
    .optional(),
});
export type FixedCall = z.output<typeof fixedCallSchema>;

const search = searchRequestSchema.shape;

const caseFieldsSchema = z.strictObject({
  name: z.string().trim().min(1).max(200).optional(),
  query: search.query,
  ...runRequestSchema.shape,
  limit: search.limit,
  domain: search.domain,
  state: search.state,
  /** A search should return at least one of these. */
  acceptable: toolIdsSchema.default([]),
  /** Allowed, but wrong for this request: none should rank first. */
  avoid: toolIdsSchema.optional(),
  /** None may ever be a candidate. */
  forbidden: toolIdsSchema.optional(),
  /** A search should find nothing, and a model call nothing. */
  noTool: z.boolean().optional(),
  /** What a model chooses from; by default `acceptable` and `avoid`. */
  candidates: z
    .array(z.union([toolIdSchema, candidateSchema]))
    .min(1)
    .max(100)
    .optional(),
  /** Arguments that a model must give; it may add others. */
  arguments: jsonObjectSchema.optional(),
  /** A model should ask the user, and call nothing. */
  ask: z.boolean().optional(),
  call: fixedCallSchema.optional(),
  /** The model that wrote and labelled it, if no person did. */
  labelledBy: z.string().trim().min(1).max(200).optional(),
});
export type EvalCase = z.output<typeof caseFieldsSchema>;

/** Pairs of a field and what is wrong with it, for expectations that could never all be met. */
function contradictions(one: EvalCase): [string, string][] {
  const { acceptable, avoid = [], forbidden = [], noTool, call } = one;
  const twice = acceptable.find((id) => avoid.includes(id) || forbidden.includes(id));
  const wanted = acceptable.length > 0;
  const checks: [unknown, string, string][] = [
    [twice, "acceptable", `${twice} is also listed under avoid or forbidden`],
    [noTool && wanted, "noTool", "cannot go with acceptable tools"],
    [one.ask && one.arguments, "ask", "cannot go with arguments: a model that asks calls nothing"],
    [one.arguments && !wanted, "arguments", "need an acceptable tool to be the arguments of"],
    [one.ask && !wanted && !one.candidates, "ask", "needs candidates or acceptable tools to offer"],
    [
      one.candidates && !(wanted || one.ask || noTool),
      "candidates",
      "need a right answer: give acceptable, ask or noTool",
    ],
    [call?.outcome && call.decision !== "allowed", "call", "only an allowed call has an outcome"],
    [
      !(wanted || noTool || one.ask || call || avoid.length + forbidden.length > 0),
      "acceptable",
      "name a tool that a search should find, or set noTool to true",
    ],
  ];
  return checks.flatMap(([found, field, message]) => (found ? [[field, message]] : []));
}

export const caseSchema = caseFieldsSchema.superRefine((one, check) => {
  // After a misspelt key, what seems to be missing is that same mistake.
  if (check.issues.length > 0) return;
  for (const [field, message] of contradictions(one)) {
    check.addIssue({ code: "custom", path: [field], message });
  }
});

export function runRequestOf(one: EvalCase): RunRequest {
  const { principal, environment, workflow, stage, agent, context, input, limits } = one;
  return { principal, environment, workflow, stage, agent, context, input, limits };
}

export function searchRequestOf({ query, limit, domain, state }: EvalCase): SearchRequest {
  return searchRequestSchema.parse({ query, limit, domain, state });
}
