import path from "node:path";
import type { Config } from "@/lib/platform/config";
import { findInstalledPostgres, npmPostgresFolder } from "@/lib/platform/embedded/find-postgres";
import { findConda } from "@/lib/platform/embedded/install";
import { postgresMajorOf } from "@/lib/platform/embedded/postgres";
import { checkOpens, storedDataKey } from "@/lib/platform/keyring";
import { withClient } from "@/lib/platform/with-client";
import { checkDatabase } from "../launch/storage";
import { knownSecret } from "../settings";
import { type Finding, failed, ok, warning } from "./finding";

export async function secret(config: Config): Promise<Finding> {
  const dataDir = config.TOOLCRIB_DATA_DIR;
  const url = config.DATABASE_URL;
  const given = knownSecret(config);
  // A database that does not answer is the next check's to report.
  const key = url && (await withClient(url, storedDataKey).catch(() => undefined));
  if (key) checkOpens({ ...config, TOOLCRIB_SECRET: given }, key);
  if (config.TOOLCRIB_SECRET) return ok("TOOLCRIB_SECRET is set.");
  if (config.TOOLCRIB_ROLE === "discovery") {
    return config.TOOLCRIB_DISCOVERY_KEY
      ? ok("TOOLCRIB_DISCOVERY_KEY is set.")
      : failed("A discovery node needs TOOLCRIB_DISCOVERY_KEY.");
  }
  if (config.DATABASE_URL) {
    return warning("Only this data folder will have it. Set TOOLCRIB_SECRET alike on every node.");
  }
  if (given) return ok(`Kept in ${path.join(dataDir, "secret")}`);
  return postgresMajorOf(dataDir)
    ? failed("The data folder has a database but no secret. Set TOOLCRIB_SECRET.")
    : ok("It will be made at the first start.");
}

export async function postgres(config: Config): Promise<Finding> {
  if (config.DATABASE_URL) {
    const major = await checkDatabase(config.DATABASE_URL);
    const { pendingMigrations } = await import("@/lib/platform/migrate");
    const pending = await withClient(config.DATABASE_URL, async (client) =>
      (await storedDataKey(client)) ? pendingMigrations(client) : [],
    );
    const due = pending.length > 0 ? " A start will migrate it, so back it up first." : "";
    return ok(`Postgres ${major} answers at DATABASE_URL.${due}`);
  }
  const wanted = postgresMajorOf(config.TOOLCRIB_DATA_DIR);
  const program = await findInstalledPostgres(wanted);
  if (program) return ok(`Embedded: Postgres ${program.major} from ${program.bin}`);
  if (findConda()) return ok("Embedded: it will be installed from conda-forge.");
  return npmPostgresFolder(wanted)
    ? ok("Embedded: the build from npm.")
    : failed(`Install Postgres ${wanted ?? "15 or later"}, or set DATABASE_URL.`);
}
