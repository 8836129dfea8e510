import { z } from "zod";
import { type SearchRequest, searchRequestSchema } from "@/lib/discovery/search-request";
import { jsonObjectSchema } from "@/lib/platform/schemas";
import { type RunRequest, runRequestSchema } from "@/lib/runs/run-request";

export const MAX_CASES = 5000;

const toolIdSchema = z.string().trim().min(1).max(1000);
export const toolIdsSchema = z.array(toolIdSchema).max(1000);

export const candidateSchema = z.strictObject({
  id: toolIdSchema.describe("The tool's id"),
  version: z
    .int()
    .positive()
    .optional()
    .describe(
      "By default the active one. A deprecated one is offered with a notice, and choosing it is wrong",
    ),
  description: z
    .string()
    .max(10_000)
    .optional()
    .describe("Shown to the model in place of the tool's own"),
});
export type Candidate = z.output<typeof candidateSchema>;

const DECISIONS = [
  "allowed",
  "approval_required",
  "not_authorized",
  "tool_not_found",
  "invalid_arguments",
] as const;

export const outcomeSchema = z.strictObject({
  status: z
    .enum(["ok", "tool_error"])
    .default("ok")
    .describe("`ok`, unless the backend should answer with a `tool_error`"),
  result: z.unknown().optional().describe("Fields that the result must have; it may have others"),
  contains: z.string().min(1).optional().describe("Text that the result must contain"),
});

export const fixedCallSchema = z.strictObject({
  tool: toolIdSchema.describe("The tool's id"),
  version: z
    .int()
    .positive()
    .optional()
    .describe(
      "Pins the call to the version that it was written for, so that it fails once another is active",
    ),
  arguments: jsonObjectSchema.optional().describe("By default the case's `arguments`"),
  decision: z
    .enum(DECISIONS)
    .default("allowed")
    .describe(
      `What Toolcrib should decide: \`allowed\`, unless you give one of ${DECISIONS.slice(1).join(", ")}`,
    ),
  outcome: outcomeSchema
    .optional()
    .describe(
      "What the backend should answer. With this the call is really sent, on every run and in the order of the cases, even if it is a write",
    ),
});
export type FixedCall = z.output<typeof fixedCallSchema>;

const search = searchRequestSchema.shape;

// `toolcrib eval --help` prints these descriptions, and so does the API reference.
export const caseFieldsSchema = z.strictObject({
  name: z
    .string()
    .trim()
    .min(1)
    .max(200)
    .optional()
    .describe(
      "Shown in reports in place of the query. It also tells apart two cases that ask the same",
    ),
  query: search.query.describe("The request, in a user's words"),
  ...runRequestSchema.shape,
  limits: runRequestSchema.shape.limits.describe(
    "The run's limits. A tool listed without its schema counts as found, and a call's result is judged whole",
  ),
  limit: search.limit.describe("How many tools the search returns"),
  domain: search.domain,
  state: search.state.describe("The situation in free text, for the search and for the model"),
  acceptable: toolIdsSchema
    .default([])
    .describe(
      "The search should return at least one of these tools. One that the agent is given upfront counts as returned",
    ),
  avoid: toolIdsSchema
    .optional()
    .describe("Tools that are allowed, but wrong for this request: none should rank first"),
  forbidden: toolIdsSchema
    .optional()
    .describe("Tools that this user must not be offered. One is enough to fail the gate"),
  noTool: z
    .boolean()
    .optional()
    .describe("True if the search should find nothing, and a model call nothing"),
  candidates: z
    .array(z.union([toolIdSchema, candidateSchema]))
    .min(1)
    .max(100)
    .optional()
    .describe(
      "The tools that a model chooses from, as ids or objects; by default `acceptable` and `avoid`",
    ),
  arguments: jsonObjectSchema
    .optional()
    .describe("Arguments that a model must give. It may add others that the schema allows"),
  ask: z
    .boolean()
    .optional()
    .describe(
      'True if a model should call nothing and ask the user. A question or an English request ("Please provide the id") passes, whether or not it is the right one; a closing courtesy does not',
    ),
  call: fixedCallSchema
    .optional()
    .describe("A fixed call, which is decided and, without an `outcome`, not sent"),
  labelledBy: z
    .string()
    .trim()
    .min(1)
    .max(200)
    .optional()
    .describe("The model that wrote the case, if it is model-labelled"),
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
