import { createInterface } from "node:readline/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { type Command, InvalidArgumentError } from "commander";
import type { DraftKind, Estimate, Job, Overview, Prices } from "@/lib/drafting/drafting";
import { progressOf } from "@/lib/drafting/job-words";
import { CommandError, EXIT } from "../../exit";
import { type OutputOptions, oneLine, print, say } from "../../output";
import { estimateText, jobText, overviewText } from "../../text/draft-text";
import { addTaskOptions, ask, subcommand, type TaskOptions, taskOf } from "./task";

interface JobOptions extends OutputOptions {
  dataset?: boolean;
  wait?: boolean;
}

interface StartOptions extends TaskOptions, JobOptions {
  prices?: Prices;
  dryRun?: boolean;
  yes?: boolean;
}

const POLL_MS = 500;
const PROGRESS_MS = 5000;
const NO_WAIT = "return once the server has the job";

const ABOUT_START = `
Each tool is one request to a Chat Completions endpoint, which need not support
tool calls. The model gets the tool's name, 800 characters of its description,
up to 20 arguments and the names of five similar tools. It gets no addresses,
headers, credentials, defaults, examples, pinned values, cards or traces.

The estimate takes four characters for a token, and leaves out second tries and
a model's reasoning. The job runs on the server, so it outlasts this command and
a restart. It waits out a rate limit, and stops if the endpoint stays down for
two minutes, refuses the key, or gives nothing usable for 20 tools in a row.

With --dataset, each tool gets one model-labelled case, which expects that tool
alone: add the others that would do. Cases are only added, never with a request
that is on a card, and never to a dataset that is all your own.`;

function prices(text: string): Prices {
  const [, input, output] = /^(\d*\.?\d+)\s*,\s*(\d*\.?\d+)$/.exec(text.trim()) ?? [];
  if (!input) throw new InvalidArgumentError("Give two prices, in and out, such as 0.15,0.6.");
  return { input: Number(input), output: Number(output) };
}

function kindOf({ dataset }: JobOptions): DraftKind {
  return dataset ? "dataset" : "cards";
}

function commandFor(verb: string, source: string, { kind }: Job): string {
  return `toolcrib draft ${verb} ${source}${kind === "dataset" ? " --dataset" : ""}`;
}

function nextStep(source: string, job: Job): string {
  if (job.status === "running") return `To follow it: toolcrib draft status ${source}`;
  if (job.status !== "done") return `To go on: ${commandFor("resume", source, job)}`;
  if (job.failed > 0) return `To try those again: ${commandFor("resume", source, job)}`;
  if (job.dataset) return `To run it: toolcrib eval --dataset ${job.dataset}`;
  return `Search uses no draft until it is accepted. To read them: toolcrib draft list ${source}`;
}

async function untilEnded(source: string, started: Job): Promise<Job> {
  let job = started;
  say(`It goes on if you press Ctrl-C. To stop it: ${commandFor("cancel", source, job)}`);
  for (let saidAt = Date.now(), polls = 1; job.status === "running"; polls++) {
    if (Date.now() - saidAt >= PROGRESS_MS) {
      say(`${progressOf(job)}…${job.reason ? ` Waiting: ${oneLine(job.reason)}` : ""}`);
      saidAt = Date.now();
    }
    await sleep(Math.min(polls * 50, POLL_MS));
    job = (await ask<Overview>(source, "drafting")).jobs[job.kind] ?? job;
  }
  return job;
}

async function follow(source: string, started: Job, options: JobOptions): Promise<void> {
  const waits = options.wait && started.status === "running";
  const job = waits ? await untilEnded(source, started) : started;
  print(options, job, jobText);
  say(nextStep(source, job));
  const fellShort = job.status !== "done" || job.failed > 0;
  if (job.status !== "running" && fellShort) process.exitCode = EXIT.failed;
}

async function isConfirmed(): Promise<boolean> {
  if (!process.stdin.isTTY) throw new CommandError("To start it, add --yes.", EXIT.usage);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question("Start? [y/N] ").catch(() => "");
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

async function start(source: string, options: StartOptions): Promise<void> {
  const body = { task: await taskOf(source, options), prices: options.prices };
  const estimate = await ask<Estimate>(source, "drafting/estimate", body);
  if (options.dryRun || estimate.tools === 0) return print(options, estimate, estimateText);
  if (estimate.model === null) {
    throw new CommandError(
      "The server has no model to draft with. Set TOOLCRIB_DRAFT_MODEL and TOOLCRIB_DRAFT_MODEL_URL there, or use `toolcrib draft export`.",
    );
  }
  say(estimateText(estimate));
  if (!options.yes && !(await isConfirmed())) throw new CommandError("Nothing was started.");
  await follow(source, await ask<Job>(source, "drafting/start", body), options);
}

async function resume(source: string, options: JobOptions): Promise<void> {
  await follow(
    source,
    await ask<Job>(source, "drafting/resume", { kind: kindOf(options) }),
    options,
  );
}

async function cancel(source: string, options: JobOptions): Promise<void> {
  print(options, await ask<Job>(source, "drafting/cancel", { kind: kindOf(options) }), jobText);
}

async function status(source: string, options: OutputOptions): Promise<void> {
  print(options, await ask<Overview>(source, "drafting"), overviewText);
}

export function addJobCommands(draft: Command): void {
  subcommand(draft, "status", "count missing cards, and show the last jobs").action(status);
  addTaskOptions(
    subcommand(draft, "start", "show an estimate, then have the server's model draft")
      .option("--dry-run", "only show the estimate")
      .option("--prices <in,out>", "of a million tokens (default: the server's)", prices)
      .option("-y, --yes", "start without asking; needed without a terminal")
      .option("--no-wait", NO_WAIT)
      .addHelpText("after", ABOUT_START),
  ).action(start);
  subcommand(draft, "cancel", "stop the job, keeping its drafts")
    .option("--dataset", "the job that drafts a dataset")
    .action(cancel);
  subcommand(draft, "resume", "continue a stopped job, and retry its failed tools")
    .option("--dataset", "the job that drafts a dataset")
    .option("--no-wait", NO_WAIT)
    .action(resume);
}
