import { createPublicKey, type KeyObject, sign } from "node:crypto";
import { calculateJwkThumbprint, type JWK } from "jose";
import type { VersionRecord } from "@/lib/catalog/mirror";
import { publicUrl } from "@/lib/platform/config";
import type { Platform } from "@/lib/platform/platform";
import type { RunContext } from "@/lib/runs/run-context";
import type { Run } from "@/lib/runs/run-store";
import type { Trial } from "@/lib/sources/backend";
import { executionState } from "./state";

async function exportPublicKey(signing: KeyObject): Promise<JWK> {
  const jwk = createPublicKey(signing).export({ format: "jwk" }) as JWK;
  return { ...jwk, kid: await calculateJwkThumbprint(jwk), alg: "ES256", use: "sig" };
}

function publicKeyOf(ctx: Platform): Promise<JWK> {
  const state = executionState(ctx);
  state.publicKey ??= exportPublicKey(ctx.keyring.privileged().signing);
  return state.publicKey;
}

export async function publicKeys(ctx: Platform): Promise<{ keys: JWK[] }> {
  return { keys: [await publicKeyOf(ctx)] };
}

function segment(value: object): string {
  return Buffer.from(JSON.stringify(value)).toString("base64url");
}

export function trialOf({ kind, ownerId }: Run): Trial | undefined {
  return kind === "agent" ? undefined : { runKind: kind, ...(ownerId && { ownerId }) };
}

/** The `Toolcrib-Context` that tells a backend who is asking. */
export async function signContext(
  ctx: RunContext,
  version: VersionRecord,
  callId: string,
): Promise<string> {
  const { alg, kid } = await publicKeyOf(ctx);
  const { userId, tenantId, scopes = [] } = ctx.subject.principal;
  const { runKind, ownerId } = trialOf(ctx.run) ?? {};
  const iat = Math.floor(Date.now() / 1000);
  const claims = {
    iss: publicUrl(ctx.config),
    aud: version.tool.source.name,
    sub: userId,
    iat,
    exp: iat + 60,
    tenant: tenantId,
    scopes,
    run: ctx.run.id,
    snapshot: ctx.run.snapshot.id,
    tool: version.tool.id,
    version: version.number,
    call: callId,
    run_kind: runKind,
    // Who acts in the subject's name, as in RFC 8693.
    act: ownerId && { sub: ownerId },
  };
  // jose signs on the thread pool, and the trip there costs several times the signature.
  const signed = `${segment({ alg, kid, typ: "JWT" })}.${segment(claims)}`;
  const key = { key: ctx.keyring.privileged().signing, dsaEncoding: "ieee-p1363" } as const;
  return `${signed}.${sign("sha256", Buffer.from(signed), key).toString("base64url")}`;
}
