import { setTimeout as sleep } from "node:timers/promises";
import { type Command, InvalidArgumentError } from "commander";
import { whyNotText } from "@/lib/datasets/files/not-text";
import type { Report } from "@/lib/gate/report";
import { stringifyJson } from "@/lib/platform/json";
import { CommandError, EXIT } from "../exit";
import { readText, writeText } from "../files";
import { list } from "../options";
import { examples, jsonOption, type OutputOptions, print, say } from "../output";
import { findServer, request, type Server } from "../server";
import { gateHelp } from "../text/gate-help";
import { gateJunit } from "../text/gate-junit";
import { gateText } from "../text/gate-text";

interface EvalOptions extends OutputOptions {
  dataset?: string;
  name?: string;
  threshold?: Record<string, number>;
  require?: string[];
  report?: string;
  junit?: string;
}

const POLL_MS = 250;
const PROGRESS_MS = 5000;

function threshold(text: string, earlier: Record<string, number> = {}): Record<string, number> {
  const [, name, value] = /^(\w+)=(\d*\.?\d+)$/.exec(text.trim()) ?? [];
  if (!name) throw new InvalidArgumentError("Write it as name=number, such as recall=0.95.");
  return { ...earlier, [name]: Number(value) };
}

/** Polls, because a proxy may not hold one request open for as long as a model takes. */
async function untilEnded(server: Server, id: string): Promise<Report> {
  for (let saidAt = Date.now(); ; ) {
    await sleep(POLL_MS);
    const report = await request<Report>(server, "GET", `/api/v1/evals/${id}`);
    if (report.status === "done") return report;
    if (report.status === "broken") throw new CommandError(`${report.error}`);
    if (Date.now() - saidAt < PROGRESS_MS) continue;
    const { status, casesDone, caseCount } = report;
    say(
      status === "queued"
        ? "Waiting for a node to take it up…"
        : `${casesDone} of ${caseCount} cases…`,
    );
    saidAt = Date.now();
  }
}

async function evaluate(fileName: string | undefined, options: EvalOptions): Promise<void> {
  const { dataset, name } = options;
  if ((fileName === undefined) === (dataset === undefined)) {
    throw new CommandError("Name a file of cases, or a stored one with --dataset.", EXIT.usage);
  }
  const file =
    fileName === undefined
      ? undefined
      : { name: fileName, text: await readText(fileName, whyNotText) };
  const thresholds = { ...options.threshold, required: options.require };
  const server = findServer();
  const body = { file, dataset, name, thresholds };
  const { id } = await request<Report>(server, "POST", "/api/v1/evals", body);
  const report = await untilEnded(server, id);
  print(options, report, () => gateText(report, `${server.url}/evals/reports/${id}`));
  if (options.report) writeText(options.report, `${stringifyJson(report, 2)}\n`);
  if (options.junit) writeText(options.junit, gateJunit(report));
  if (!report.passed) process.exitCode = EXIT.failed;
}

export function addEval(program: Command): void {
  program
    .command("eval")
    .summary("run the release gate")
    .description("run the release gate on a file of cases, and exit with 1 if it fails")
    .argument("[file]", "cases as YAML, JSON, JSON Lines or CSV")
    .option("--dataset <name>", "run a stored dataset instead")
    .option("--threshold <name=number>", "override a threshold; may be repeated", threshold)
    .option(
      "--require <stages>",
      "fail if one of these stages is skipped; replaces the file's list",
      list,
    )
    .option("--name <name>", "compare with the last report of this name (default: the file's)")
    .option("--report <file>", "also write the report as JSON")
    .option(
      "--junit <file>",
      "also write it as JUnit XML, in which a miss that the thresholds tolerate passes",
    )
    .addOption(jsonOption())
    .addHelpText("after", gateHelp)
    .addHelpText(
      "after",
      examples(
        "toolcrib eval evals.yaml --junit reports/gate.xml",
        "toolcrib eval --dataset billing --threshold recall=0.95 --require selection,arguments",
      ),
    )
    .action(evaluate);
}
