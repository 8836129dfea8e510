import type { Command } from "commander";
import { runChecks } from "../doctor/checks";
import { EXIT } from "../exit";
import { jsonOption, type OutputOptions, print, table } from "../output";

async function doctor(options: OutputOptions): Promise<void> {
  const checks = await runChecks();
  const ok = checks.every((check) => check.status !== "failed");
  print(options, { ok, checks }, () =>
    table(checks.map(({ status, name, detail }) => [status, name, detail])),
  );
  if (!ok) process.exitCode = EXIT.failed;
}

export function addDoctor(program: Command): void {
  program
    .command("doctor")
    .summary("check the settings, machine and node")
    .description("check the settings, the machine and the running node, changing nothing")
    .addOption(jsonOption())
    .action(doctor);
}
