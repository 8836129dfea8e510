import { open } from "node:fs/promises";
import type { Command } from "commander";
import { readBackup } from "@/lib/platform/backup/read-backup";
import { CommandError, EXIT } from "../exit";
import { type Defer, runScoped } from "../launch/scope";
import { checkDatabase, openDatabase, takeDataFolder } from "../launch/storage";
import { jsonOption, type OutputOptions, print } from "../output";
import { knownSecret, readSettings } from "../settings";

async function restore(file: string, options: OutputOptions, defer: Defer): Promise<void> {
  const { checkRestorable, restoreBackup } = await import("@/lib/platform/backup/restore-backup");
  const config = readSettings();
  const handle = await open(file).catch((error: NodeJS.ErrnoException) => {
    throw new CommandError(`Cannot read ${file} (${error.code}).`, EXIT.usage);
  });
  const backup = await readBackup(handle.createReadStream());
  await checkRestorable(backup.header, knownSecret(config));

  if (config.DATABASE_URL) await checkDatabase(config.DATABASE_URL);
  else await takeDataFolder(config.TOOLCRIB_DATA_DIR, defer);
  const summary = await restoreBackup(await openDatabase(config, defer), backup);
  print(
    options,
    summary,
    ({ rows, createdAt }) =>
      `Restored ${rows} rows as of ${createdAt}. Run \`toolcrib start\` with these same settings.`,
  );
}

export function addRestore(program: Command): void {
  program
    .command("restore")
    .summary("fill an empty database from a backup")
    .description("fill a new data folder, or an empty database, from a backup")
    .argument("<file>")
    .addOption(jsonOption())
    .action((file: string, options: OutputOptions) =>
      runScoped("task", (defer) => restore(file, options, defer)),
    );
}
