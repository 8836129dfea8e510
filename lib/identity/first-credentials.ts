import { type ActorContext, type Change, change } from "@/lib/platform/change";
import { newSecret } from "@/lib/platform/ids";
import { createKey, revokeKey } from "./keys";
import { createOperator } from "./operators";

/** The credentials that nobody gave and we had to make. They cannot be shown again. */
export interface CreatedCredentials {
  adminKey?: string;
  email?: string;
  password?: string;
}

const FROM_ENVIRONMENT = "TOOLCRIB_ADMIN_KEY";

async function ensureAdminKey(tx: Change): Promise<CreatedCredentials> {
  const given = tx.config.TOOLCRIB_ADMIN_KEY;
  if (!given) {
    // A key that is limited to some sources cannot set up or repair an installation.
    const unlimited = { kind: "admin", sources: { isEmpty: true } } as const;
    if (await tx.db.apiKey.count({ where: unlimited })) return {};
    return { adminKey: (await createKey(tx, { kind: "admin", name: "First admin key" })).key };
  }
  if (await tx.db.apiKey.findUnique({ where: { hash: tx.keyring.hash(given) } })) return {};
  // A new value in the environment replaces the old one. Only such keys lack a hint.
  const replaced = await tx.db.apiKey.findMany({ where: { name: FROM_ENVIRONMENT, hint: "" } });
  for (const key of replaced) await revokeKey(tx, key.id);
  await createKey(tx, { kind: "admin", name: FROM_ENVIRONMENT }, given);
  return {};
}

async function ensureOperator(tx: Change): Promise<CreatedCredentials> {
  if (await tx.db.operator.count()) return {};
  const { TOOLCRIB_ADMIN_EMAIL: email, TOOLCRIB_ADMIN_PASSWORD: given } = tx.config;
  const password = given ?? newSecret("pw");
  await createOperator(tx, { email, role: "admin", password });
  return given ? {} : { email, password };
}

export async function ensureFirstCredentials(ctx: ActorContext): Promise<CreatedCredentials> {
  return change(ctx, { lock: "first-credentials" }, async (tx) => ({
    ...(await ensureAdminKey(tx)),
    ...(await ensureOperator(tx)),
  }));
}
