import {
  createHmac,
  createPrivateKey,
  generateKeyPairSync,
  hkdfSync,
  type KeyObject,
  randomBytes,
  scryptSync,
} from "node:crypto";
import type { ClientBase } from "pg";
import { type Cipher, cipherFor } from "./cipher";
import type { Config } from "./config";
import { Failure, searchOnly } from "./errors";
import { canonicalJson } from "./json";
import type { Database } from "./platform";

/** The keys that a discovery node is never given. */
interface PrivilegedKeys {
  /** Source configurations, connections, and the arguments and results that approvals, replay, runs and captures keep. */
  credentials: Cipher;
  /** Signs `Toolcrib-Context` (ES256). */
  signing: KeyObject;
  /** Encrypts console sessions. */
  session: string;
}

/**
 * Data is sealed with random keys, which Postgres holds wrapped by TOOLCRIB_SECRET. Changing the
 * secret therefore rewraps five rows, and every stored hash keeps its meaning.
 */
export interface Keyring {
  /** Query text, `context` and `input`. */
  data: Cipher;
  /** A keyed hash of a value's canonical JSON. */
  hash(value: unknown): string;
  privileged(): PrivilegedKeys;
}

interface WrappingKeys {
  discovery: Buffer;
  privileged?: Buffer;
}

function wrappingKeys(secret: string): Required<WrappingKeys> {
  // Stretched, because a person may have chosen the secret.
  const root = scryptSync(secret, "toolcrib", 32);
  const derive = (purpose: string): Buffer =>
    Buffer.from(hkdfSync("sha256", root, "", purpose, 32));
  return { discovery: derive("discovery"), privileged: derive("privileged") };
}

/** The value for TOOLCRIB_DISCOVERY_KEY, from which the other keys cannot be derived. */
export function discoveryKeyOf(secret: string): string {
  return wrappingKeys(secret).discovery.toString("base64url");
}

function wrappingKeysOfNode(config: Config): WrappingKeys {
  const discoveryOnly = config.TOOLCRIB_ROLE === "discovery";
  if (discoveryOnly && config.TOOLCRIB_DISCOVERY_KEY) {
    return { discovery: Buffer.from(config.TOOLCRIB_DISCOVERY_KEY, "base64url") };
  }
  if (!config.TOOLCRIB_SECRET) {
    throw new Error(`Set ${discoveryOnly ? "TOOLCRIB_DISCOVERY_KEY" : "TOOLCRIB_SECRET"}.`);
  }
  const keys = wrappingKeys(config.TOOLCRIB_SECRET);
  return discoveryOnly ? { discovery: keys.discovery } : keys;
}

function newKey(name: string): string {
  if (name !== "signing") return randomBytes(32).toString("base64");
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  return privateKey.export({ type: "pkcs8", format: "pem" }).toString();
}

function tryUnwrap(sealed: Uint8Array, wrapping: Buffer | undefined): string | undefined {
  try {
    return wrapping && cipherFor(wrapping).unseal<string>(sealed);
  } catch {
    return undefined;
  }
}

/** The row of the `data` key, which a database has once a node has started on it. */
export async function storedDataKey(client: ClientBase): Promise<Buffer | undefined> {
  const table = await client.query("SELECT WHERE to_regclass('wrapped_keys') IS NOT NULL");
  if (!table.rowCount) return undefined;
  const { rows } = await client.query<{ key: Buffer }>(
    "SELECT sealed_key AS key FROM wrapped_keys WHERE name = 'data'",
  );
  return rows[0]?.key;
}

/** Whether `secret` opens the row of the `data` key. */
export function unwraps(secret: string, sealedDataKey: Uint8Array): boolean {
  return tryUnwrap(sealedDataKey, wrappingKeys(secret).discovery) !== undefined;
}

const WRONG_SECRET =
  "TOOLCRIB_SECRET is not this database's secret. To change the secret, also give the old one as TOOLCRIB_PREVIOUS_SECRET.";
const WRONG_DISCOVERY_KEY =
  "TOOLCRIB_DISCOVERY_KEY is not this database's. Run `toolcrib discovery-key` with the secret that the full nodes have now.";

/** Throws what a start with these settings would, and changes nothing. */
export function checkOpens(config: Config, sealedDataKey: Uint8Array): void {
  const { discovery, privileged } = wrappingKeysOfNode(config);
  if (tryUnwrap(sealedDataKey, discovery)) return;
  const oldSecret = privileged && config.TOOLCRIB_PREVIOUS_SECRET;
  if (oldSecret && unwraps(oldSecret, sealedDataKey)) return;
  throw new Error(
    !privileged && config.TOOLCRIB_DISCOVERY_KEY ? WRONG_DISCOVERY_KEY : WRONG_SECRET,
  );
}

async function loadKey(
  db: Database,
  name: string,
  wrapping: Buffer,
  previous: Buffer | undefined,
): Promise<string> {
  const wrapper = cipherFor(wrapping);
  const data = [{ name, sealedKey: wrapper.seal(newKey(name)) }];
  await db.wrappedKey.createMany({ data, skipDuplicates: true });
  const { sealedKey } = await db.wrappedKey.findUniqueOrThrow({ where: { name } });
  const current = tryUnwrap(sealedKey, wrapping);
  if (current) return current;
  const key = tryUnwrap(sealedKey, previous);
  if (!key) {
    throw new Failure("invalid_request", WRONG_SECRET);
  }
  await db.wrappedKey.update({ where: { name }, data: { sealedKey: wrapper.seal(key) } });
  return key;
}

/** A key that is cut short or mistyped must not get as far as wrapping anything. */
async function checkDiscoveryKey(db: Database, wrapping: Buffer): Promise<void> {
  const row = await db.wrappedKey.findUnique({ where: { name: "data" } });
  if (row ? tryUnwrap(row.sealedKey, wrapping) : wrapping.length === 32) return;
  throw new Failure("invalid_request", WRONG_DISCOVERY_KEY);
}

export async function openKeyring(db: Database, config: Config): Promise<Keyring> {
  const now = wrappingKeysOfNode(config);
  if (!now.privileged && config.TOOLCRIB_DISCOVERY_KEY) await checkDiscoveryKey(db, now.discovery);
  const oldSecret = now.privileged && config.TOOLCRIB_PREVIOUS_SECRET;
  const before = oldSecret ? wrappingKeys(oldSecret) : undefined;
  const data = await loadKey(db, "data", now.discovery, before?.discovery);
  const hash = await loadKey(db, "hash", now.discovery, before?.discovery);
  const privileged = now.privileged && {
    credentials: cipherFor(
      Buffer.from(await loadKey(db, "credentials", now.privileged, before?.privileged), "base64"),
    ),
    signing: createPrivateKey(await loadKey(db, "signing", now.privileged, before?.privileged)),
    session: await loadKey(db, "session", now.privileged, before?.privileged),
  };
  return {
    data: cipherFor(Buffer.from(data, "base64")),
    hash: (value: unknown): string =>
      createHmac("sha256", hash).update(canonicalJson(value)).digest("hex"),
    privileged(): PrivilegedKeys {
      if (privileged) return privileged;
      throw searchOnly();
    },
  };
}
