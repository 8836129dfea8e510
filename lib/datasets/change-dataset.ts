import { currentMirror } from "@/lib/catalog/mirror";
import { type EvalCase, MAX_CASES, runRequestOf } from "@/lib/gate/case";
import { unknownNamesFinder } from "@/lib/gate/unknown-names";
import { type ActorContext, audit, change } from "@/lib/platform/change";
import { type Expected, requireExpected, type Tagged } from "@/lib/platform/edits";
import { Failure, invalidField } from "@/lib/platform/errors";
import type { RequestContext } from "@/lib/platform/request";
import { type GivenCases, TOO_MANY_CASES } from "./dataset";
import {
  type Dataset,
  type DatasetSummary,
  findDataset,
  keyOf,
  readDataset,
  tagOf,
} from "./datasets";
import { readGiven } from "./files/read-dataset-file";

type Context = RequestContext & ActorContext;
type Content = Omit<Dataset, "name">;

const EMPTY: Content = { cases: [], thresholds: {} };

/** The audit log is not sealed, so it is told how many cases there are and none of their words. */
function revise(
  ctx: ActorContext,
  action: string,
  name: string,
  edit: (before: Content | undefined) => Content,
): Promise<{ summary: DatasetSummary; content: Content }> {
  return change(ctx, { lock: `dataset:${name}` }, async (tx) => {
    const before = await findDataset(tx, name);
    const { thresholds, cases: edited } = edit(before);
    const cases = [...new Map(edited.map((one) => [keyOf(tx, one), one])).values()];
    if (cases.length > MAX_CASES) throw new Failure("invalid_request", `cases: ${TOO_MANY_CASES}.`);
    const after = { caseCount: cases.length, thresholds };
    await audit(tx, {
      action,
      subject: name,
      before: before && { caseCount: before.cases.length, thresholds: before.thresholds },
      after,
    });
    const data = { ...after, sealedCases: tx.keyring.data.seal(cases), updatedBy: tx.actor };
    const summary = await tx.db.evalDataset.upsert({
      where: { name },
      create: { name, ...data },
      update: data,
      omit: { sealedCases: true, thresholds: true },
    });
    return { summary, content: { cases, thresholds } };
  });
}

async function refuseUnknownNames(ctx: Context, cases: EvalCase[]): Promise<void> {
  const find = unknownNamesFinder(await currentMirror(ctx));
  for (const [at, one] of cases.entries()) {
    const [problem] = find(one);
    if (!problem) continue;
    const field = [...(cases.length > 1 ? ["cases", at] : []), ...problem.path].join(".");
    throw invalidField(field, problem.message);
  }
}

/** What is not given stays, so thresholds can be changed alone, and outlive an upload without any. */
export async function putDataset(
  ctx: Context,
  name: string,
  given: GivenCases,
  expected: Expected = {},
): Promise<Tagged<DatasetSummary & Pick<Dataset, "thresholds">>> {
  await refuseUnknownNames(ctx, given.cases ?? []);
  const read = given.cases || given.file ? await readGiven(ctx, given) : undefined;
  const stated = (read?.thresholds ?? given.thresholds) && {
    ...read?.thresholds,
    ...given.thresholds,
  };
  const { summary, content } = await revise(ctx, "dataset.put", name, (before) => {
    requireExpected(expected, `The dataset ${name}`, before && tagOf(ctx, before));
    return {
      cases: read?.cases ?? before?.cases ?? [],
      thresholds: stated ?? before?.thresholds ?? {},
    };
  });
  return { ...summary, thresholds: content.thresholds, etag: tagOf(ctx, content) };
}

/** A case that repeats another's question is the newer word on it: its acceptable tools are added. */
function merged(earlier: EvalCase, one: EvalCase): EvalCase {
  const acceptable = one.noTool ? [] : [...new Set([...earlier.acceptable, ...one.acceptable])];
  return { ...one, acceptable };
}

function isBare({ avoid, forbidden, candidates, arguments: args, ask, call }: EvalCase): boolean {
  return [avoid, forbidden, candidates, args, ask, call].every((field) => field === undefined);
}

/** Cases that share a question are different ones if they fix different calls. */
function callOf(ctx: Context, { call }: EvalCase): string {
  return ctx.keyring.hash([call?.tool, call?.arguments]);
}

function questionOf(ctx: Context, one: EvalCase): string {
  return ctx.keyring.hash([one.name, one.query, one.state, one.domain, runRequestOf(one)]);
}

/** Makes the dataset if there is none. With `onlyNew`, no case that is there can change. */
export async function addCase(
  ctx: Context,
  name: string,
  one: EvalCase,
  { onlyNew }: { onlyNew: boolean },
): Promise<DatasetSummary> {
  await refuseUnknownNames(ctx, [one]);
  const question = questionOf(ctx, one);
  const { summary } = await revise(
    ctx,
    "dataset.add_case",
    name,
    ({ cases, thresholds } = EMPTY) => {
      const alike = cases.filter((other) => questionOf(ctx, other) === question);
      const twin = onlyNew && alike.find((other) => callOf(ctx, other) === callOf(ctx, one));
      if (twin) {
        const message = `${name} already has a case with this query for this user, so nothing was added.`;
        throw new Failure("conflict", message, { details: { key: keyOf(ctx, twin) } });
      }
      const earlier = isBare(one) && alike.find(isBare);
      if (!earlier) return { thresholds, cases: [...cases, one] };
      return { thresholds, cases: cases.with(cases.indexOf(earlier), merged(earlier, one)) };
    },
  );
  return summary;
}

/** Makes the dataset if there is none, and changes no case that is there. */
export async function appendCases(
  ctx: ActorContext,
  name: string,
  more: EvalCase[],
): Promise<void> {
  await revise(ctx, "dataset.add_drafts", name, ({ cases, thresholds } = EMPTY) => ({
    thresholds,
    cases: [...cases, ...more],
  }));
}

/** Without a `replacement`, the case is removed. */
export async function replaceCase(
  ctx: Context,
  { name, key }: { name: string; key: string },
  replacement?: EvalCase,
): Promise<DatasetSummary> {
  const next = replacement ? [replacement] : [];
  await refuseUnknownNames(ctx, next);
  const action = replacement ? "dataset.edit_case" : "dataset.remove_case";
  const { summary } = await revise(ctx, action, name, ({ cases, thresholds } = EMPTY) => {
    const at = cases.findIndex((one) => keyOf(ctx, one) === key);
    if (at >= 0) return { thresholds, cases: cases.toSpliced(at, 1, ...next) };
    throw new Failure("not_found", `${name} no longer has that case. Reload and try again.`);
  });
  return summary;
}

/** Its reports quote its cases, so they go with it. */
export function deleteDataset(ctx: Context, name: string): Promise<{ name: string }> {
  return change(ctx, { lock: `dataset:${name}` }, async (tx) => {
    const { cases } = await readDataset(tx, name);
    await tx.db.evalDataset.delete({ where: { name } });
    await tx.db.evalReport.deleteMany({ where: { name } });
    const before = { caseCount: cases.length };
    await audit(tx, { action: "dataset.delete", subject: name, before });
    return { name };
  });
}
