import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";

/**
 * The one-line files of a data folder. Nothing replaces a lost `secret`. Without `admin-key`, commands
 * need TOOLCRIB_ADMIN_KEY. Those that say where processes are get written at each start.
 */
export type KeptName =
  | "secret"
  | "admin-key"
  | "demo-password"
  | "service-key"
  | "url"
  | "postgres-password"
  | "postgres-port"
  | "postgres.pid"
  | "meilisearch.pid";

export function readKept(dataDir: string, name: KeptName): string | undefined {
  const file = path.join(dataDir, name);
  return existsSync(file) ? readFileSync(file, "utf8").trim() : undefined;
}

/** Flushed and renamed into place, because half a secret would lock the database for good. */
export function keep(dataDir: string, name: KeptName, value: string): void {
  const file = path.join(dataDir, name);
  writeFileSync(`${file}.new`, `${value}\n`, { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
}

/** A random value, made the first time it is asked for. */
export function keptSecret(dataDir: string, name: KeptName, bytes = 32): string {
  const kept = readKept(dataDir, name);
  if (kept) return kept;
  const made = randomBytes(bytes).toString("hex");
  keep(dataDir, name, made);
  return made;
}
