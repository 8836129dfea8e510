import type { Platform } from "@/lib/platform/platform";
import { beginRequest } from "@/lib/platform/request";
import { raiseAlert, resolveAlerts } from "./alerts";
import { type HydratedVersion, hydrate } from "./hydrate";
import { currentMirror, type VersionRecord } from "./mirror";
import { unendedVersions } from "./old-versions";

/** Returns the alert's message. */
export async function alertOfMismatch(ctx: Platform, version: VersionRecord): Promise<string> {
  const { id } = version.tool;
  const message = `Version ${version.number} of ${id} does not match its digest, so it is not served.`;
  await raiseAlert(ctx, "digest_mismatch", id, message);
  return message;
}

/** The definitions that have their digests. Each one that is withheld raises an alert. */
export async function hydrateOrAlert(
  ctx: Platform,
  versions: VersionRecord[],
): Promise<HydratedVersion[]> {
  const { verified, mismatched } = await hydrate(ctx, versions);
  for (const version of mismatched) await alertOfMismatch(ctx, version);
  return verified;
}

/** Closes the alert of each tool whose faulty version has since been restored or revoked. */
export async function resolveMendedDigests(ctx: Platform): Promise<void> {
  const open = await ctx.db.alert.findMany({
    where: { kind: "digest_mismatch", resolvedAt: null },
  });
  for (const { subject } of open) {
    const mirror = await currentMirror(await beginRequest(ctx));
    const tool = mirror.tools.get(subject);
    const live = tool ? await unendedVersions(ctx, mirror, tool) : [];
    const { mismatched } = await hydrate(ctx, live);
    if (mismatched.length === 0) await resolveAlerts(ctx, ["digest_mismatch"], subject);
  }
}
