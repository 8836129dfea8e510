import { judgeOf } from "@/lib/access/eligibility";
import { deciderOf } from "@/lib/access/verdict";
import { alertOfMismatch } from "@/lib/catalog/digest-alerts";
import { type HydratedVersion, hydrate } from "@/lib/catalog/hydrate";
import { hasEnded, type VersionRecord } from "@/lib/catalog/mirror";
import { stateNow } from "@/lib/catalog/revisions";
import { Failure, type Stage } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import { cutText } from "@/lib/platform/text";
import { charged } from "@/lib/platform/turns";
import { findNamed, type Named, unfound } from "@/lib/runs/named-tool";
import type { RunContext } from "@/lib/runs/run-context";
import { type EventDraft, inStage } from "@/lib/traces/record";
import { wasShownSchema } from "@/lib/traces/shown-schemas";
import type { CallRequest } from "./call-request";
import { captureCall } from "./capture-call";
import { nearTool } from "./near-tool";
import { type Fitting, fittingOf } from "./results/fit-answer";
import { invalidArguments, readArguments, warningOf } from "./validate-arguments";

/** A call whose tool is in the snapshot and whose arguments, once repaired, are valid. */
export interface SelectedCall extends HydratedVersion {
  arguments: JsonObject;
  argumentsHash: string;
  /** Of the arguments before repair, which is what a key holds that an older release stored. */
  sentHash: string;
  /** The idempotency key, scoped to tenant, user and tool. */
  keyHash?: string;
  /** Set when it follows a question, and keeps the id under which that was asked. */
  callId?: string;
  /** Such a call is refused when it is authorized. */
  failedPin?: string;
  warning?: string;
  /** Unset if its result is sent as it comes. */
  fitting?: Fitting;
}

/** A hidden tool and an absent one get the same reply; only the trace tells them apart. */
export function resolveInSnapshot(
  ctx: RunContext,
  request: Named,
  event: Pick<EventDraft, "toolId">,
): VersionRecord {
  const { tool, version } = findNamed(ctx, request);
  event.toolId = tool?.id;
  if (version) return version;
  const isOtherVersion = findNamed(ctx, { tool: request.tool }).version !== undefined;
  const suggestion = isOtherVersion ? undefined : charged(ctx, () => nearTool(ctx, request.tool));
  const next = suggestion
    ? `Did you mean ${suggestion}? If not, use search_tools`
    : "Use search_tools";
  throw new Failure(
    "tool_not_found",
    `This run has no such tool or version. ${next}, and call an id or name that it returns.`,
    {
      details: suggestion ? { suggestion } : undefined,
      explanation: { ...unfound(request), suggested: suggestion },
    },
  );
}

/** The tool to move to, if a fresh run of this principal would have it. */
function visibleReplacement(ctx: RunContext, version: VersionRecord): string | undefined {
  const tool = ctx.mirror.tools.get(version.replacement ?? version.tool.id);
  const decide = deciderOf(judgeOf(ctx.mirror.rules, ctx.subject), ctx.run.snapshot.selection);
  return tool && decide(stateNow(tool)).eligible ? tool.id : undefined;
}

export function refuseIfEnded(
  ctx: RunContext,
  version: VersionRecord,
  stage: Stage = "hydrate",
): void {
  if (!hasEnded(version, Date.now())) return;
  const replacement = visibleReplacement(ctx, version);
  const next = replacement ? `look up ${replacement}` : "search again";
  throw new Failure(
    "tool_version_revoked",
    `This version of the tool has been withdrawn. Start a fresh run and ${next}; do not reuse these arguments unchecked.`,
    {
      stage,
      details: replacement ? { replacement } : undefined,
      explanation: { status: version.status, replacement: version.replacement },
    },
  );
}

async function hydrateOne(ctx: RunContext, version: VersionRecord): Promise<HydratedVersion> {
  const [hydrated] = (await hydrate(ctx, [version])).verified;
  if (hydrated) return hydrated;
  const found = await alertOfMismatch(ctx, version);
  throw new Failure("internal", `${found} Tell the catalog's owner.`, { stage: "hydrate" });
}

async function unseenSchema(
  ctx: RunContext,
  tool: HydratedVersion,
): Promise<JsonObject | undefined> {
  const { version, definition } = tool;
  if (ctx.membership.direct.includes(version)) return undefined;
  const wasShown = await wasShownSchema(ctx, ctx.run.id, version.tool.id).catch(() => false);
  return wasShown ? undefined : definition.inputSchema;
}

function namesOf(names: string[]): string[] {
  return names.slice(0, 100).map((name) => cutText(name, 100));
}

export function selectCall(ctx: RunContext, request: CallRequest): Promise<SelectedCall> {
  return inStage(ctx, "select", async (event) => {
    const version = resolveInSnapshot(ctx, request, event);
    const { arguments: sent, idempotencyKey: key } = request;
    const sentHash = charged(ctx, () => ctx.keyring.hash(sent));
    event.version = version.number;
    event.detail = {
      digest: version.digest,
      sideEffect: version.sideEffect,
      argumentNames: namesOf(Object.keys(sent)),
      argumentsHash: sentHash,
    };
    if (ctx.repairedFields?.length) event.detail.repairedFields = ctx.repairedFields;

    refuseIfEnded(ctx, version);
    const hydrated = await hydrateOne(ctx, version);
    const read = charged(ctx, () => readArguments(ctx, hydrated, sent));
    const pinned = Object.keys(hydrated.definition.overlay?.pinned ?? {});
    const isAsSent = read.paths.length + pinned.length === 0;
    const argumentsHash = isAsSent ? sentHash : charged(ctx, () => ctx.keyring.hash(read.value));
    event.detail.argumentsHash = argumentsHash;
    if (read.paths.length > 0) event.detail.repaired = namesOf(read.paths);
    if (pinned.length > 0) event.detail.pinned = namesOf(pinned);
    if (read.unnamed.length > 0)
      event.detail.unnamed = namesOf(read.unnamed.map(({ path }) => path));
    if (read.problems.length > 0) {
      const failure = invalidArguments(read, await unseenSchema(ctx, hydrated));
      const refused = { began: new Date(), arguments: sent, isPinned: false, end: { failure } };
      captureCall(ctx, { ...hydrated, ...refused }, event.detail);
      throw failure;
    }
    const { tenantId, userId } = ctx.subject.principal;
    // An owner names any user, and must neither be replayed their answers nor use up their keys.
    const party = ctx.run.ownerId ? [ctx.run.ownerId, tenantId, userId] : [tenantId, userId];
    const keyHash = key && ctx.keyring.hash([...party, version.tool.id, key]);
    return {
      ...hydrated,
      arguments: read.value,
      argumentsHash,
      sentHash,
      keyHash,
      failedPin: read.failedPin,
      warning: warningOf(read),
      fitting: fittingOf(ctx, hydrated.definition, request),
    };
  });
}
