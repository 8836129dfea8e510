import { isDeepStrictEqual } from "node:util";
import { type ActorContext, audit, type CatalogChange, changeCatalog } from "@/lib/platform/change";
import { type Expected, requireExpected, type Tagged } from "@/lib/platform/edits";
import { Failure } from "@/lib/platform/errors";
import type { Tool, ToolVersion } from "@/lib/platform/generated/client";
import { isSameJson } from "@/lib/platform/json";
import { essenceOf } from "./apply-overlay";
import type { ToolDefinition } from "./definition";
import { parseDefinition } from "./hydrate";
import type { Overlay } from "./overlay";
import { type Content, contentOf, isListed, reportFit } from "./owners-content";
import { versionTag } from "./read-tool";
import { reviseTools } from "./revisions";
import { settleTools } from "./staged-tools";
import { versionRow } from "./version-row";

export interface VersionKey {
  id: string;
  version: number;
}

export type VersionState = VersionKey &
  Pick<ToolVersion, "status" | "reason" | "replacement" | "sunsetAt">;

type Target = ToolVersion & { tool: Tool };

export function stateOf(row: Omit<ToolVersion, "definition">): VersionState {
  const { toolId: id, number: version, status, reason, replacement, sunsetAt } = row;
  return { id, version, status, reason, replacement, sunsetAt };
}

function changeVersion(
  ctx: ActorContext,
  action: string,
  { id, version }: VersionKey,
  work: (tx: CatalogChange, target: Target) => Promise<ToolVersion>,
): Promise<VersionState> {
  return changeCatalog(ctx, action === "version.revoke" ? "urgent" : "brief", async (tx) => {
    await settleTools(tx, [id]);
    const target = await tx.db.toolVersion.findUnique({
      where: { toolId_number: { toolId: id, number: version } },
      include: { tool: true },
    });
    if (!target) throw new Failure("not_found", `There is no version ${version} of ${id}.`);
    const row = await work(tx, target);
    if (row !== target) await reviseTools(tx, [id]);
    const after = stateOf(row);
    await audit(tx, { action, subject: id, before: stateOf(target), after });
    return after;
  });
}

/** Returns `row` itself if it is so already. */
async function update(
  tx: CatalogChange,
  row: ToolVersion,
  data: Partial<ToolVersion>,
): Promise<ToolVersion> {
  const { toolId, number } = row;
  const given = Object.entries(data).filter(([, value]) => value !== undefined);
  if (isDeepStrictEqual(row, { ...row, ...Object.fromEntries(given) })) return row;
  return tx.db.toolVersion.update({
    where: { toolId_number: { toolId, number } },
    data: { ...data, statusAt: new Date() },
  });
}

async function checkReplacement(
  tx: CatalogChange,
  target: Target,
  replacement: string,
): Promise<void> {
  const active = (await tx.db.tool.findUnique({ where: { id: replacement } }))?.activeVersion;
  if (active && !(replacement === target.toolId && active === target.number)) return;
  throw new Failure(
    "invalid_request",
    `replacement: ${replacement} has no other active version to move to. Name a tool that has one.`,
    { details: { field: "replacement" } },
  );
}

export function revokeVersion(
  ctx: ActorContext,
  request: VersionKey & { reason: string; replacement?: string },
): Promise<VersionState> {
  return changeVersion(ctx, "version.revoke", request, async (tx, target) => {
    const { reason, replacement } = request;
    if (replacement) await checkReplacement(tx, target, replacement);
    return update(tx, target, { status: "revoked", revokedByOwner: true, reason, replacement });
  });
}

/** Without a `replacement`, the version is terminal. */
export async function deprecateVersion(
  ctx: ActorContext,
  request: VersionKey & { reason?: string; replacement?: string; sunsetAt?: string },
  expected: Expected,
): Promise<Tagged<VersionState>> {
  const state = await changeVersion(ctx, "version.deprecate", request, async (tx, target) => {
    requireExpected(expected, `Version ${request.version} of ${request.id}`, versionTag(target));
    if (target.status !== "active" && target.status !== "deprecated") {
      throw new Failure("conflict", `A ${target.status} version cannot be deprecated.`);
    }
    const { reason = null, replacement = null } = request;
    const sunsetAt = request.sunsetAt ? new Date(request.sunsetAt) : null;
    if (replacement) await checkReplacement(tx, target, replacement);
    return update(tx, target, {
      status: "deprecated",
      deprecatedByOwner: true,
      reason,
      replacement,
      sunsetAt,
    });
  });
  return { ...state, etag: versionTag(state) };
}

/** Such a version cannot simply be made active again. */
export function hasOtherOverlay(tool: Tool, { overlay }: ToolDefinition): boolean {
  return !isSameJson(overlay, essenceOf(tool.overlay as Overlay | null));
}

/** What activating that or a revoked version would make, which is always under today's overlay. */
export function restorable(tool: Tool, definition: ToolDefinition): Content | undefined {
  const overlay = tool.overlay as Overlay | null;
  const isInClass = definition.sideEffect === (tool.sideEffect ?? tool.listedSideEffect);
  if (!isInClass || !isListed(tool, definition)) return undefined;
  // Or it would look like a way back to an earlier overlay.
  if (tool.activeVersion && hasOtherOverlay(tool, definition)) return undefined;
  const content = contentOf(tool.id, definition, { sideEffect: null, overlay });
  return content.misfit ? undefined : content;
}

/** A revocation is final for the runs that hold the version, so its content gets a new number. */
async function restore(tx: CatalogChange, { tool, ...target }: Target): Promise<ToolVersion> {
  const definition = parseDefinition(target.definition);
  const content = restorable(tool, definition);
  if (!content) {
    const message =
      isListed(tool, definition) && (tool.overlay || definition.overlay)
        ? "This version does not go with the tool's class or overlay. Change those instead."
        : "The source no longer lists this definition, so it cannot run.";
    throw new Failure("conflict", message);
  }
  await reportFit(tx, tool.id);
  const number = (await tx.db.toolVersion.count({ where: { toolId: tool.id } })) + 1;
  const made = { toolId: tool.id, number, digest: content.digest, definition: content.definition };
  return tx.db.toolVersion.create({
    data: versionRow({ ...made, status: "active", reason: null }),
  });
}

/** Deprecates the active versions of these tools, for others to take their places. */
export async function makeWay(
  tx: CatalogChange,
  toolIds: string[],
  reason: "superseded" | "rolled_back",
): Promise<void> {
  await tx.db.$executeRaw`
    UPDATE tool_versions SET status = 'deprecated', reason = ${reason}, replacement = tool_id,
      deprecated_by_owner = ${reason === "rolled_back"}, status_at = now()
    WHERE tool_id = ANY(${toolIds}) AND status::text = 'active'`;
}

export const ACTIVATED = {
  status: "active",
  wasActive: true,
  deprecatedByOwner: false,
  reason: null,
  replacement: null,
  sunsetAt: null,
} as const;

/** Revoked content may wait for review again, or be back already by a request whose reply was lost. */
async function standInFor(tx: CatalogChange, { id, version }: VersionKey): Promise<VersionKey> {
  await settleTools(tx, [id]);
  const [twin] = await tx.db.$queryRaw<{ number: number }[]>`
    SELECT twin.number FROM tool_versions asked JOIN tool_versions twin USING (tool_id, digest)
    WHERE tool_id = ${id} AND asked.number = ${version} AND asked.status::text = 'revoked'
      AND twin.status::text IN ('active', 'pending')
    ORDER BY twin.number DESC`;
  return { id, version: twin?.number ?? version };
}

async function activate(tx: CatalogChange, target: Target): Promise<ToolVersion> {
  const { toolId, number, status, tool } = target;
  if (status === "active") return target;
  const isRemade =
    status === "revoked" || hasOtherOverlay(tool, parseDefinition(target.definition));
  const goesBack = !isRemade && number < (tool.activeVersion ?? 0);
  await makeWay(tx, [toolId], goesBack ? "rolled_back" : "superseded");
  return isRemade ? restore(tx, target) : update(tx, target, ACTIVATED);
}

/** Passes a pending version's review, or goes back to an earlier version. */
export function activateVersion(ctx: ActorContext, request: VersionKey): Promise<VersionState> {
  return changeCatalog(ctx, "brief", async (tx) =>
    changeVersion(tx, "version.activate", await standInFor(tx, request), activate),
  );
}
