import { currentMirror, type Mirror } from "@/lib/catalog/mirror";
import { type ActorContext, audit, type CatalogChange, changeCatalog } from "@/lib/platform/change";
import { type Expected, etagOf, requireExpected, type Tagged } from "@/lib/platform/edits";
import { Failure } from "@/lib/platform/errors";
import type { PageQuery } from "@/lib/platform/page";
import type { Platform } from "@/lib/platform/platform";
import type { RequestContext } from "@/lib/platform/request";
import { MAX_POLICIES, type NamedPolicy, type Policy } from "./policy";
import { type Coverage, coverage, type Standing, standingIn } from "./policy-coverage";
import { malformedEntries } from "./policy-entries";

export type ShownPolicy = NamedPolicy & Standing;

function unknownPolicy(name: string): Failure {
  return new Failure("not_found", `There is no policy named ${name}.`);
}

function refuseMalformed(mirror: Mirror, name: string | undefined, { tools }: Policy): void {
  const held = mirror.policies.find((one) => one.name === name)?.definition as Policy | undefined;
  const problems = malformedEntries(tools, { ids: [...mirror.tools.keys()] }, held?.tools)
    .slice(0, 10)
    .map(({ path, message }) => ({ field: path.join("."), message }));
  const [first] = problems;
  if (!first) return;
  const listed = problems.map(({ field, message }) => `${field}: ${message}`).join("; ");
  throw new Failure("invalid_request", listed, { details: { field: first.field, problems } });
}

async function storedPolicy(
  ctx: Platform,
  name: string,
  expected: Expected = {},
): Promise<Policy | undefined> {
  const row = await ctx.db.policy.findUnique({ where: { name } });
  const policy = row?.definition as Policy | undefined;
  requireExpected(expected, `The policy ${name}`, policy && etagOf(policy));
  return policy;
}

async function shown(mirror: Mirror, name: string, policy: Policy): Promise<Tagged<ShownPolicy>> {
  return { name, ...policy, ...(await standingIn(mirror)(policy)), etag: etagOf(policy) };
}

export async function listPolicies(ctx: RequestContext): Promise<{ items: ShownPolicy[] }> {
  const mirror = await currentMirror(ctx);
  const standingOf = standingIn(mirror);
  const items: ShownPolicy[] = [];
  for (const { name, definition } of mirror.policies) {
    const policy = definition as Policy;
    items.push({ name, ...policy, ...(await standingOf(policy)) });
  }
  return { items };
}

export async function getPolicy(ctx: RequestContext, name: string): Promise<Tagged<ShownPolicy>> {
  const policy = await storedPolicy(ctx, name);
  if (!policy) throw unknownPolicy(name);
  return shown(await currentMirror(ctx), name, policy);
}

export async function previewPolicy(
  ctx: RequestContext,
  policy: Policy,
  query: PageQuery & { name?: string; alone?: boolean },
): Promise<Coverage> {
  const mirror = await currentMirror(ctx);
  refuseMalformed(mirror, query.name, policy);
  return coverage(mirror, policy, query);
}

/** Stores a policy whose entries have been checked. */
export async function storePolicy(
  tx: CatalogChange,
  name: string,
  definition: Policy,
  expected?: Expected,
): Promise<void> {
  const before = await storedPolicy(tx, name, expected);
  if (!before && (await tx.db.policy.count()) >= MAX_POLICIES) {
    const message = `There can be at most ${MAX_POLICIES} policies. Join some with globs, or delete one.`;
    throw new Failure("conflict", message);
  }
  const where = { name };
  await tx.db.policy.upsert({ where, create: { name, definition }, update: { definition } });
  await audit(tx, { action: "policy.put", subject: name, before, after: definition });
}

export async function putPolicy(
  ctx: ActorContext & RequestContext,
  name: string,
  policy: Policy,
  expected?: Expected,
): Promise<Tagged<ShownPolicy>> {
  const mirror = await currentMirror(ctx);
  refuseMalformed(mirror, name, policy);
  await changeCatalog(ctx, "urgent", (tx) => storePolicy(tx, name, policy, expected));
  return shown(mirror, name, policy);
}

export function deletePolicy(
  ctx: ActorContext,
  name: string,
  expected?: Expected,
): Promise<{ name: string }> {
  return changeCatalog(ctx, "brief", async (tx) => {
    const before = await storedPolicy(tx, name, expected);
    if (!before) throw unknownPolicy(name);
    await tx.db.policy.delete({ where: { name } });
    await audit(tx, { action: "policy.delete", subject: name, before });
    return { name };
  });
}
