import type { Command } from "commander";
import type { Trace } from "@/lib/runs/read-trace";
import { examples, jsonOption, type OutputOptions, print } from "../output";
import { runPath } from "../run";
import { findServer, request } from "../server";
import { traceText } from "../text/trace-text";

async function trace(runId: string, options: OutputOptions & { captures?: true }): Promise<void> {
  const path = `${runPath(runId, "trace")}?captures=${options.captures ?? false}`;
  print(options, await request<Trace>(findServer(), "GET", path), traceText);
}

export function addTrace(program: Command): void {
  program
    .command("trace")
    .description("show what happened at each boundary of a run")
    .argument("<run>", "the run's id, which search and call print")
    .option("--captures", "also print captured arguments and results, which the audit log records")
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples(
        'toolcrib trace "$RUN"',
        'toolcrib trace "$RUN" --captures',
        'toolcrib trace "$RUN" --json',
      ),
    )
    .action(trace);
}
