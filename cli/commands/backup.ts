import { createWriteStream, existsSync, openSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import { writeBackup } from "@/lib/platform/backup/write-backup";
import type { Config } from "@/lib/platform/config";
import { postgresMajorOf, runningPostgresUrl } from "@/lib/platform/embedded/postgres";
import { CommandError, EXIT } from "../exit";
import { type Defer, runScoped } from "../launch/scope";
import { checkDatabase, openDatabase, tryDataFolder } from "../launch/storage";
import { jsonOption, type OutputOptions, print, say } from "../output";
import { readSettings } from "../settings";

/** Joins the embedded Postgres of a running node, or starts it for as long as the backup takes. */
async function embeddedDatabase(config: Config, defer: Defer): Promise<string> {
  const dataDir = config.TOOLCRIB_DATA_DIR;
  if (!postgresMajorOf(dataDir)) {
    throw new CommandError(
      `${dataDir} holds no database. Set TOOLCRIB_DATA_DIR or DATABASE_URL as for \`toolcrib start\`.`,
      EXIT.usage,
    );
  }
  const holder = await tryDataFolder(dataDir, defer);
  return holder === undefined ? openDatabase(config, defer) : runningPostgresUrl(dataDir);
}

function openNew(file: string): number {
  try {
    return openSync(file, "wx", 0o600);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new CommandError(`Cannot write in ${path.dirname(file)} (${code}).`, EXIT.usage);
  }
}

async function backUp(file: string, options: OutputOptions, defer: Defer): Promise<void> {
  const config = readSettings();
  if (existsSync(file)) throw new CommandError(`${file} exists. Name a new file.`, EXIT.usage);
  // It gets its name only when whole, so no failure leaves something that looks like a backup.
  const partial = `${file}.partial-${process.pid}`;
  const output = createWriteStream(partial, { fd: openNew(partial), flush: true });
  defer(() => rmSync(partial, { force: true }));

  if (config.DATABASE_URL) await checkDatabase(config.DATABASE_URL);
  const url = config.DATABASE_URL ?? (await embeddedDatabase(config, defer));
  const summary = await writeBackup(url, output);
  renameSync(partial, file);

  print(options, { file, ...summary }, () => `Backed up ${summary.rows} rows to ${file}.`);
  const secret = config.TOOLCRIB_SECRET
    ? "TOOLCRIB_SECRET"
    : `the secret in ${path.join(config.TOOLCRIB_DATA_DIR, "secret")}`;
  say(`The backup does not hold ${secret} and cannot be restored without it. Keep a copy apart.`);
}

export function addBackup(program: Command): void {
  program
    .command("backup")
    .summary("write the database to a file")
    .description("write the whole database to a new file, while nodes keep serving")
    .argument("<file>")
    .addOption(jsonOption())
    .action((file: string, options: OutputOptions) =>
      runScoped("task", (defer) => backUp(file, options, defer)),
    );
}
