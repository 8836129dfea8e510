import { judgeOf } from "@/lib/access/eligibility";
import { deciderOf } from "@/lib/access/verdict";
import { alertOfMismatch } from "@/lib/catalog/digest-alerts";
import { type HydratedVersion, hydrate } from "@/lib/catalog/hydrate";
import { hasEnded, type VersionRecord } from "@/lib/catalog/mirror";
import { stateNow } from "@/lib/catalog/revisions";
import { Failure } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import { cutText } from "@/lib/platform/text";
import { charged } from "@/lib/platform/turns";
import { findNamed, unfound } from "@/lib/runs/named-tool";
import type { RunContext } from "@/lib/runs/run-context";
import { type EventDraft, inStage } from "@/lib/traces/record";
import type { CallRequest } from "./call-request";
import { readArguments, refuseIfInvalid } from "./validate-arguments";

/** A call whose tool is in the snapshot and whose arguments, once repaired, are valid. */
export interface SelectedCall extends HydratedVersion {
  arguments: JsonObject;
  argumentsHash: string;
  /** Of the arguments before repair, which is what a key holds that an older release stored. */
  sentHash: string;
  /** The idempotency key, scoped to tenant, user and tool. */
  keyHash?: string;
}

/** A hidden tool and an absent one get the same reply; only the trace tells them apart. */
export function resolveInSnapshot(
  ctx: RunContext,
  request: CallRequest,
  event: EventDraft<"select">,
): VersionRecord {
  const { tool, version } = findNamed(ctx, request);
  event.toolId = tool?.id;
  if (version) return version;
  throw new Failure(
    "tool_not_found",
    "This run has no such tool or version. Use search_tools, and call an id or name that it returns.",
    { explanation: unfound(request) },
  );
}

/** The tool to move to, if a fresh run of this principal would have it. */
function visibleReplacement(ctx: RunContext, version: VersionRecord): string | undefined {
  const tool = ctx.mirror.tools.get(version.replacement ?? version.tool.id);
  const decide = deciderOf(judgeOf(ctx.mirror.rules, ctx.subject), ctx.run.snapshot.selection);
  return tool && decide(stateNow(tool)).eligible ? tool.id : undefined;
}

export function refuseIfEnded(ctx: RunContext, version: VersionRecord): void {
  if (!hasEnded(version, Date.now())) return;
  const replacement = visibleReplacement(ctx, version);
  const next = replacement ? `look up ${replacement}` : "search again";
  throw new Failure(
    "tool_version_revoked",
    `This version of the tool has been withdrawn. Start a fresh run and ${next}; do not reuse these arguments unchecked.`,
    {
      stage: "hydrate",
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
    const wasRepaired = read.paths.length > 0;
    const argumentsHash = wasRepaired ? ctx.keyring.hash(read.value) : sentHash;
    if (wasRepaired)
      event.detail = { ...event.detail, argumentsHash, repaired: namesOf(read.paths) };
    refuseIfInvalid(read);
    const { tenantId, userId } = ctx.subject.principal;
    const keyHash = key && ctx.keyring.hash([tenantId, userId, version.tool.id, key]);
    return { ...hydrated, arguments: read.value, argumentsHash, sentHash, keyHash };
  });
}
