import { digestListing } from "@/lib/catalog/digest-listing";
import { activeAfter, differencesOf, listedDigests, planSteps } from "@/lib/catalog/plan-listing";
import { settleStaged } from "@/lib/catalog/staged-tools";
import type { ActorContext } from "@/lib/platform/change";
import { canonicalJson } from "@/lib/platform/json";
import { inBatches } from "@/lib/platform/slices";
import type { SourcePatch } from "./config";
import { foreseeListing } from "./foresee-listing";
import { addressOf } from "./mcp/backend";
import { conversionOptions } from "./openapi/convert/options";
import { editableSource, type HttpSource, merged } from "./update-source";

export interface ForeseenSync {
  /** The numbers of the versions that run now and would be revoked, by their tool's id. */
  revoked: Map<string, number[]>;
  pending: number;
  /** Tools that have an active version now, and would have none. */
  outOfService: number;
  /** Those of them that the source would no longer list. */
  removed: number;
  heldReason?: string;
  /** If not, the numbers are the most that can happen. */
  exact: boolean;
}

const BATCH = 200;

/** The settings that a listing depends on. Credentials count by name: they take arguments' places. */
function listingSettingsOf(config: HttpSource): string {
  return canonicalJson(
    config.type === "mcp"
      ? { url: addressOf(config), tools: config.tools }
      : { ...conversionOptions(config), spec: config.spec },
  );
}

/** What the sync after this change would do, by the plan that it would follow. Changes nothing. */
export async function foreseeSync(
  ctx: ActorContext,
  name: string,
  patch: SourcePatch,
): Promise<ForeseenSync> {
  const stored = await editableSource(ctx, name);
  const draft = merged(stored, patch);
  const sync = { revoked: new Map<string, number[]>(), pending: 0, outOfService: 0, removed: 0 };
  if (listingSettingsOf(draft) === listingSettingsOf(stored)) return { ...sync, exact: true };

  await settleStaged(ctx, name);
  const { tools: listed, exact } = await foreseeListing(ctx, name, stored, draft);
  const { tools } = await digestListing(name, listed, () => true);
  const { differences, held } = await differencesOf(await listedDigests(ctx, name), tools);
  for (const batch of inBatches(differences, BATCH)) {
    for (const step of await planSteps(ctx, draft.review, batch)) {
      const revoked = step.plan.retire.filter(
        ({ number, status }) => status === "revoked" && step.versions[number - 1]?.wasActive,
      );
      if (revoked.length > 0)
        sync.revoked.set(
          step.id,
          revoked.map(({ number }) => number),
        );
      if (step.plan.create?.status === "pending") sync.pending++;
      if (!step.known?.activeVersion || activeAfter(step)) continue;
      sync.outOfService++;
      if (!step.listed) sync.removed++;
    }
  }
  return { ...sync, heldReason: held, exact };
}
