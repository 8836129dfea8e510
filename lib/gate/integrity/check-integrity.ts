import { isDeepStrictEqual } from "node:util";
import { currentMirror, type Mirror, type VersionRecord } from "@/lib/catalog/mirror";
import { unendedVersions } from "@/lib/catalog/old-versions";
import { compareIndex } from "@/lib/discovery/operator-search/compare-index";
import { loggable } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { beginRequest, type RequestContext } from "@/lib/platform/request";
import type { EvalCase } from "../case";
import { conclude } from "../conclude";
import type { Result, StageReport } from "../report";
import { checkAgentIndex } from "./agent-index";
import { checkDeprecations, checkDigests } from "./catalog";
import { checkSnapshots } from "./snapshots";
import { type CompareListing, checkSources, type SourceCheck } from "./sources";

/** One check: what it found wrong, or else why it could not look. */
interface Finding {
  key: string;
  title: string;
  problems: string[];
  /** What to do about the problems. */
  advice?: string;
  unmeasured?: string;
}

const LISTED_PROBLEMS = 10;
const LOOKS = 3;
const RESTART = "Restart the node, which rebuilds this from the database.";

function resultOf({ key, title, problems, advice = "", unmeasured }: Finding): Result {
  if (unmeasured) return { key, title, status: "skipped", reason: unmeasured };
  if (problems.length === 0) return { key, title, status: "passed" };
  const more = problems.length - LISTED_PROBLEMS;
  const parts = [...problems.slice(0, LISTED_PROBLEMS), more > 0 && `And ${more} more.`, advice];
  return { key, title, status: "failed", reason: parts.filter(Boolean).join(" ") };
}

/** A change that lands between two of a check's reads is no disagreement, so it looks again. */
async function steadily(ctx: Platform, check: () => Promise<string[]>): Promise<string[]> {
  for (let look = 1; ; look++) {
    const { epochs } = await beginRequest(ctx);
    const problems = await check().catch((error: unknown) => {
      ctx.log.error(loggable(error), "an integrity check threw");
      return ["It could not be read; see the server's log."];
    });
    const settled =
      problems.length === 0 || isDeepStrictEqual((await beginRequest(ctx)).epochs, epochs);
    if (settled || look === LOOKS) return problems;
  }
}

async function catalogFindings(
  ctx: Platform,
  mirror: Mirror,
  versions: VersionRecord[],
  cases: EvalCase[],
): Promise<Finding[]> {
  return [
    {
      key: "digests",
      title: "Every definition matches its digest",
      problems: await checkDigests(ctx, versions),
      advice: "The database was changed outside Toolcrib. Restore it from a backup.",
    },
    {
      key: "deprecations",
      title: "Every deprecation has a valid replacement or is terminal",
      problems: checkDeprecations(mirror, versions),
      advice: "Deprecate it again with another replacement or none, or revoke it.",
    },
    {
      key: "snapshots",
      title: "No snapshot holds a disabled tool or another tenant's",
      problems: await steadily(ctx, () => checkSnapshots(ctx, cases)),
      advice: RESTART,
    },
    {
      key: "agent-index",
      title: "The agents' search index agrees with the database",
      problems: await steadily(ctx, () => checkAgentIndex(ctx)),
      advice: RESTART,
    },
  ];
}

async function meilisearchFindings(ctx: Platform): Promise<Finding[]> {
  const compared = await compareIndex(ctx);
  if (compared.status === "absent") return [];
  const check = { key: "meilisearch", title: "Meilisearch agrees with the database" };
  if (compared.status !== "compared") {
    return [{ ...check, problems: [], unmeasured: "Meilisearch does not answer." }];
  }
  const problems = [
    ...compared.stale.map((id) => `The record of ${id} is stale.`),
    ...compared.missing.map((id) => `${id} has no record.`),
    ...compared.orphaned.map((id) => `The record ${id} belongs to no tool.`),
  ];
  return [
    { ...check, problems, advice: "The server mends this index at its next reconciliation." },
  ];
}

function sourceFinding({ source, problems, unreachable }: SourceCheck): Finding {
  return {
    key: `source:${source}`,
    title: `The source ${source} agrees with the database`,
    problems,
    advice: `The catalog is behind: sync ${source}.`,
    unmeasured: unreachable,
  };
}

function sourcesNeeded(mirror: Mirror, cases: EvalCase[]): Set<string | undefined> {
  const ids = cases.flatMap(({ acceptable, call }) =>
    call?.outcome ? [...acceptable, call.tool] : acceptable,
  );
  return new Set(ids.map((id) => mirror.tools.get(id)?.source.name));
}

/**
 * A source that does not answer is no fault of the catalog. If the cases need it, it is one of
 * `deadBackends`, which fail the outcome stage; if not, it is only noted.
 */
export async function checkIntegrity(
  ctx: RequestContext,
  cases: EvalCase[],
  compareListing: CompareListing,
): Promise<{ stage: StageReport; deadBackends: Result[] }> {
  const mirror = await currentMirror(ctx);
  const sources = await checkSources(ctx, mirror, compareListing);
  const needed = sourcesNeeded(mirror, cases);
  const aside = sources.filter(({ source, unreachable }) => unreachable && !needed.has(source));
  const relevant = sources.filter((source) => !aside.includes(source));
  const versions = await unendedVersions(ctx, mirror);
  const findings = [
    ...(await catalogFindings(ctx, mirror, versions, cases)),
    ...(await meilisearchFindings(ctx)),
    ...relevant.map(sourceFinding),
  ];
  const names = aside.map(({ source }) => source).join(", ");
  const stage = conclude({
    stage: "integrity",
    results: findings.map(resultOf),
    metrics: {
      problems: findings.reduce((sum, { problems }) => sum + problems.length, 0),
      versions: versions.length,
    },
    limits: [["problems", "max", 0]],
    note: names ? `Not answering, needed by no case, and so not compared: ${names}.` : undefined,
  });
  const deadBackends = relevant.flatMap(({ source, unreachable: reason }): Result[] =>
    reason
      ? [
          {
            key: `source:${source}`,
            title: `The source ${source} answers`,
            status: "failed",
            reason,
          },
        ]
      : [],
  );
  return { stage, deadBackends };
}
