import type { Subject } from "@/lib/access/condition";
import type { Selection } from "@/lib/access/selection";
import type { Principal } from "@/lib/identity/principal";
import type { ContextLimits } from "@/lib/platform/context-limits";
import { Failure } from "@/lib/platform/errors";
import type { Prisma, RunKind, Run as RunRow } from "@/lib/platform/generated/client";
import { sha256 } from "@/lib/platform/json";
import type { Platform } from "@/lib/platform/platform";
import type { Snapshot } from "./snapshot";
import { runsState } from "./state";

/** Nothing in it changes after the start, so nodes may remember it. */
export interface Run {
  id: string;
  kind: RunKind;
  /** As it was at the start. Once retention has erased them, `context` and `input` are empty. */
  subject: Subject;
  /** The request's own principal, before the directory. An earlier release did not keep it. */
  claimed?: Principal;
  agent?: string;
  /** Its own. `limitsOf` adds its agent's. */
  limits?: ContextLimits;
  /** Set on an owner's playground run, which has only their sources' tools. */
  ownerId?: string;
  snapshot: Snapshot;
  createdAt: Date;
  expiresAt: Date;
}

/** What is stored with a run, and no search or call needs. */
export interface RunStart {
  eligibleCount: number;
  eligibleTokens: number;
  upfrontTokens: number;
}

type Inputs = Pick<Subject, "context" | "input">;

const INSERT = `
  WITH snapshot AS (
    INSERT INTO snapshots (id, revision, passed_rules, selection) VALUES ($1, $2, $3, $4)
    ON CONFLICT DO NOTHING)
  INSERT INTO runs (snapshot_id, id, kind, token_hash, eligible_count, eligible_tokens,
    upfront_tokens, tenant_id, user_id, principal, environment, workflow, stage, agent,
    sealed_inputs, created_at, expires_at, claimed, limits, owner_id)
  VALUES ($1, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20,
    $21, $22, $23)`;

function remember(ctx: Platform, key: string, run: Run): void {
  runsState(ctx).runs.set(key, run, { size: JSON.stringify(run).length });
}

export async function storeRun(
  ctx: Platform,
  run: Run,
  token: string,
  start: RunStart,
): Promise<void> {
  const { snapshot } = run;
  const { principal, environment, workflow, stage, context, input } = run.subject;
  const tokenHash = sha256(token);
  await ctx.pool.query({
    name: "start-run",
    text: INSERT,
    values: [
      ...[snapshot.id, snapshot.revision, snapshot.passedRules, snapshot.selection],
      ...[run.id, run.kind, tokenHash],
      ...[start.eligibleCount, start.eligibleTokens, start.upfrontTokens],
      ...[principal.tenantId, principal.userId, principal, environment, workflow, stage, run.agent],
      ...[ctx.keyring.data.seal({ context, input }), run.createdAt, run.expiresAt, run.claimed],
      ...[run.limits, run.ownerId],
    ],
  });
  remember(ctx, tokenHash, run);
}

export function storedSubject(ctx: Platform, row: RunRow): Subject {
  const inputs: Inputs = row.sealedInputs
    ? ctx.keyring.data.unseal(row.sealedInputs)
    : { context: {}, input: {} };
  return {
    principal: row.principal as Principal,
    environment: row.environment ?? undefined,
    workflow: row.workflow ?? undefined,
    stage: row.stage ?? undefined,
    ...inputs,
  };
}

async function readRun(ctx: Platform, where: Prisma.RunWhereUniqueInput): Promise<Run | undefined> {
  const row = await ctx.db.run.findUnique({ where });
  if (!row) return undefined;
  const snapshot = await ctx.db.snapshot.findUniqueOrThrow({ where: { id: row.snapshotId } });
  return {
    id: row.id,
    kind: row.kind,
    subject: storedSubject(ctx, row),
    claimed: (row.claimed as Principal | null) ?? undefined,
    agent: row.agent ?? undefined,
    limits: (row.limits as ContextLimits | null) ?? undefined,
    ownerId: row.ownerId ?? undefined,
    snapshot: { ...snapshot, selection: snapshot.selection as Selection | null },
    createdAt: row.createdAt,
    expiresAt: row.expiresAt,
  };
}

async function findRun(
  ctx: Platform,
  key: string,
  where: Prisma.RunWhereUniqueInput,
): Promise<Run | undefined> {
  const known = runsState(ctx).runs.get(key);
  // An expired run is read again, since retention may have erased part or all of it.
  if (known && known.expiresAt.getTime() > Date.now()) return known;
  const run = await readRun(ctx, where);
  if (run) remember(ctx, key, run);
  return run;
}

export function findRunByToken(ctx: Platform, token: string): Promise<Run | undefined> {
  const tokenHash = sha256(token);
  return findRun(ctx, tokenHash, { tokenHash });
}

export async function getRun(ctx: Platform, id: string): Promise<Run> {
  const run = await findRun(ctx, `id:${id}`, { id });
  if (!run) throw new Failure("not_found", `There is no run ${id}.`);
  return run;
}
