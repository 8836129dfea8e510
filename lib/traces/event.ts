// Events are stored as they are written and read back unparsed, so a field here may be added to,
// but one that is renamed or retyped no longer reads what earlier releases stored.
import { z } from "zod";
import { approverSchema, askerSchema } from "@/lib/access/asker";
import { exclusionSchema } from "@/lib/access/eligibility";
import { failedConditionSchema } from "@/lib/access/rule";
import { connectionGapSchema, usedConnectionSchema } from "@/lib/catalog/connection-view";
import { SIDE_EFFECTS } from "@/lib/catalog/definition";
import { versionStatusSchema } from "@/lib/catalog/tool-summary";
import { principalSchema } from "@/lib/identity/principal";
import { ERROR_CODES, type Stage } from "@/lib/platform/errors";
import { timestampSchema } from "@/lib/platform/schemas";
import { eventCaptureSchema } from "./captures/capture";

export const versionRefSchema = z.object({ id: z.string(), version: z.int() });
export type VersionRef = z.output<typeof versionRefSchema>;

export const candidateSchema = versionRefSchema.extend({
  score: z.number().optional().describe("Unset for a fallback tool, which was not ranked"),
  signals: z.record(z.string(), z.number()).optional().describe("What the score is the sum of"),
  brief: z.literal(true).optional().describe("It was given as one line, without its schema"),
});
export type Candidate = z.output<typeof candidateSchema>;

const names = z.array(z.string());

const narrowingSchema = z.object({
  revision: z.int(),
  passedRules: names,
  down: names.describe("The sources that were down at this principal's address"),
  principal: principalSchema.optional().describe("Set if the directory had changed the run's"),
});
/** What decided which of a snapshot's tools were left, kept small enough for a trace. */
export type Narrowing = z.output<typeof narrowingSchema>;

const repairedFields = names.describe("Fields of the request itself that were read from text");

/** What is known of a call once its tool is found. */
const selection = {
  digest: z.string(),
  sideEffect: z.enum(SIDE_EFFECTS),
  argumentNames: names,
  argumentsHash: z.string().describe("Keyed, so it tells only whether two calls were alike"),
  repaired: names.describe("The paths of arguments that were repaired"),
  repairedFields,
  pinned: names.describe("The paths of arguments that an overlay filled in"),
  unnamed: names.describe("The paths of arguments that the schema does not name"),
};

/** What became of a result, at its dispatch, a replay or a later read. */
const fitting = {
  resultTokens: z.int().describe("About how many the whole result takes"),
  sentTokens: z.int().describe("About how many were sent"),
  shortened: z.boolean().describe("It was over its budget"),
  projectedBy: z.enum(["call", "overlay"]).describe("Whose `select` was applied"),
  resultId: z.string().describe("Set if the whole result was kept, or is being read"),
};
export type FittingDetail = Partial<z.output<z.ZodObject<typeof fitting>>>;

/** Set at a dispatch, or at a refusal of arguments, if the source has `capture`. */
const capturing = {
  captureId: z.string(),
  captureLost: z.literal(true).describe("It was not captured, as the database was too far behind"),
};

/** What a failure may say of itself. It joins the detail of the stage that it stopped. */
const explanation = {
  suspended: z.boolean(),
  requested: z.string().describe("What a call named, if the run has no such tool"),
  requestedVersion: z.int().nullable(),
  paths: names.describe("Where the arguments were invalid"),
  schemaSent: z.boolean().describe("The refusal held the schema, which the run had not seen"),
  suggested: z.string().describe("The near tool id that the refusal offered"),
  failedPin: z.string().describe("The path of a pin that gave no value that the tool takes"),
  status: versionStatusSchema.describe("Of a version that a call found withdrawn"),
  replacement: z.string().nullable(),
  exclusions: z.array(exclusionSchema),
  approvalId: z.string(),
  decidedVia: z.string().describe("What relayed the decision, if the user made it"),
  reason: z.string().describe("Why the call was not sent, or no answer came"),
  source: z.string(),
  connectionGap: connectionGapSchema.describe("Why a call got `connection_required`"),
};

declare module "@/lib/platform/errors" {
  interface FailureExplanation extends Partial<z.output<z.ZodObject<typeof explanation>>> {}
}

/** A stage that fails has written only what it knew by then, so all of its detail is optional. */
function eventAt<const S extends Stage, const Outcome extends string, Shape extends z.ZodRawShape>(
  stage: S,
  outcomes: Outcome[],
  detail: Shape,
) {
  return z.object({
    requestId: z.string().describe("Shared by the events of one run start, search or call"),
    at: timestampSchema,
    stage: z.literal(stage),
    outcome: z.enum(["ok", ...outcomes, ...ERROR_CODES]),
    failed: z.boolean(),
    toolId: z.string().nullable(),
    version: z.int().nullable(),
    durationMs: z.number(),
    detail: z.object(detail).partial(),
    query: z.string().optional().describe("A search's text, for operators, until it expires"),
    capture: eventCaptureSchema.optional().describe("For admins and the source's owners"),
  });
}

export const traceEventSchema = z.discriminatedUnion("stage", [
  eventAt("identify", [], {
    tenantId: z.string(),
    userId: z.string(),
    suspended: explanation.suspended,
    attempted: z
      .enum(["search", "call", "read"])
      .describe("What a request that was turned away asked for"),
    requested: explanation.requested,
    requestedVersion: explanation.requestedVersion,
  }),
  eventAt("snapshot", [], {
    snapshotId: z.string(),
    eligibleCount: z.int(),
    eligibleTokens: z.int(),
    upfrontTokens: z.int(),
    direct: names.describe("The ids of the tools that were given upfront"),
  }),
  eventAt("search", ["no_relevant_tool", "fallback"], {
    searched: z.int().describe("How many tools were ranked"),
    limit: z.int(),
    lookUp: z.literal(true).describe("It named a tool, and got that schema alone"),
    filtered: z.boolean().describe("Whether it was limited to a domain"),
    narrowing: narrowingSchema.describe("Set if the run had lost any tool since it started"),
    repairedFields,
    ranker: z.enum(["hybrid", "lexical", "none"]),
    modelBusy: z.boolean().describe("It went by words, as the model had no time or answer for it"),
    relevance: z.number().describe("How well the best tool fitted; 1 is just enough"),
    parts: z.int().describe("How many parts the request was read as"),
    tokens: z.int().describe("About how many the returned definitions take"),
    candidates: z.array(candidateSchema),
    overBudget: z.array(candidateSchema).describe("Dropped to fit the token budget"),
    nearest: z.array(candidateSchema).describe("The nearest misses, if nothing was relevant"),
    language: z.string().describe("The tools' language, if the agent was told to search in it"),
    unavailable: z.array(versionRefSchema).describe("Would have matched, but for a backend down"),
  }),
  // After a search, or in place of `select` for a call whose version can no longer be used.
  eventAt("hydrate", ["digest_mismatch"], {
    verified: z.int(),
    mismatched: z.array(versionRefSchema).describe("Withheld for not matching their digests"),
    ...selection,
    status: explanation.status,
    replacement: explanation.replacement,
  }),
  eventAt("select", [], {
    ...selection,
    requested: explanation.requested,
    requestedVersion: explanation.requestedVersion,
    paths: explanation.paths,
    schemaSent: explanation.schemaSent,
    suggested: explanation.suggested,
    ...capturing,
  }),
  // Also the one event of a read of a kept result, which has `attempted`.
  eventAt("authorize", ["allowed", "approval_required", "replayed", "result_read"], {
    attempted: z.literal("read"),
    ...fitting,
    failedPin: explanation.failedPin,
    status: explanation.status,
    replacement: explanation.replacement,
    callId: z.string(),
    approvalId: explanation.approvalId,
    decidedVia: explanation.decidedVia,
    exclusions: explanation.exclusions,
    askedBy: z.array(askerSchema).describe("The policies, and the tool's own setting, that asked"),
    approver: approverSchema.describe("Who may decide, given all that asked"),
    unevaluated: failedConditionSchema.describe("An approval condition, if it asked by throwing"),
    source: explanation.source,
    connectionGap: explanation.connectionGap,
    reason: explanation.reason,
  }),
  eventAt("execute", ["tool_error", "input_required"], {
    callId: z.string(),
    source: explanation.source,
    connection: usedConnectionSchema,
    connectionGap: explanation.connectionGap,
    ...fitting,
    dispatched: z.boolean().describe("Whether the call may have reached the backend"),
    httpStatus: z.int().describe("What the backend answered; of an MCP server, only a refusal"),
    rpcCode: z.int().describe("The code of an MCP server's JSON-RPC error"),
    asked: names.describe(
      "The kind of each question that the backend put to the user: form or url",
    ),
    answered: names.describe("What the user did with each of its last: accept, decline or cancel"),
    unasked: z.string().describe("Why a question of the backend's was not put to the user"),
    ...capturing,
    reason: explanation.reason,
  }),
]);

export type TraceEvent<S extends Stage = Stage> = {
  [Event in z.output<typeof traceEventSchema> as Event["stage"]]: Event;
}[S];
export type Detail<S extends Stage> = TraceEvent<S>["detail"];
export type StageOutcome<S extends Stage = Stage> = TraceEvent<S>["outcome"];

/** The details of several events laid over each other, or of one whose stage does not matter. */
export type AnyDetail = Detail<"identify"> &
  Detail<"snapshot"> &
  Detail<"search"> &
  Detail<"hydrate"> &
  Detail<"select"> &
  Omit<Detail<"authorize">, "attempted"> &
  Detail<"execute">;
