import type { Command } from "commander";
import { type ConnectionGap, GAP_WORDS } from "@/lib/catalog/connection-view";
import type { CallOutcome, ResultPage } from "@/lib/execution/call-request";
import type { JsonObject } from "@/lib/platform/json";
import { CommandError, EXIT } from "../exit";
import { readObject, wholeNumber } from "../options";
import {
  examples,
  jsonOption,
  notes,
  type OutputOptions,
  print,
  say,
  withProgress,
} from "../output";
import { addRunOptions, type RunOptions, runFor, runPath } from "../run";
import { findServer, request } from "../server";
import { dataAndNotes, type Shown } from "../text/result-text";

interface CallOptions extends RunOptions, OutputOptions {
  toolVersion?: number;
  idempotencyKey?: string;
  select?: string;
  maxTokens?: number;
}

const READ_RESULT = "read_result";

function printResult(options: CallOptions, runId: string, shown: Shown): void {
  const { data, notes } = dataAndNotes(shown, runId);
  print(options, { runId, ...shown }, () => data);
  for (const note of notes) say(note);
}

function printOutcome(options: CallOptions, runId: string, outcome: CallOutcome): void {
  if (outcome.status === "approval_required") {
    const where = outcome.approvalUrl ? `at ${outcome.approvalUrl}` : "in your product";
    const decided =
      outcome.approver === "user"
        ? `its user has confirmed it ${where}, or an operator has approved it`
        : "an operator has approved it";
    const text = `This call waits for approval ${outcome.approvalId}. Once ${decided}, make it again with --run ${runId} in place of the user.`;
    print(options, { runId, ...outcome }, () => text);
  } else printResult(options, runId, outcome);
}

const EXIT_CODES = {
  ok: EXIT.ok,
  tool_error: EXIT.failed,
  approval_required: EXIT.approvalRequired,
};

/** The server's message is written for a model, which finds a link or a schema in the details. */
function explainDetails(error: unknown): never {
  const refusal = error instanceof CommandError ? error.refusal : undefined;
  const { source, reason, connectUrl, inputSchema } = refusal?.details ?? {};
  if (refusal && inputSchema) {
    throw new CommandError(`${refusal.message} --json prints the details.`, EXIT.failed, refusal);
  }
  if (refusal?.code !== "connection_required" || !connectUrl) throw error;
  const message = `The call was not sent to ${source}, because ${GAP_WORDS[reason as ConnectionGap]}. Have the user open this link, which works once, and make the call again:\n${connectUrl}`;
  throw new CommandError(message, EXIT.failed, refusal);
}

async function read({ resultId, ...asked }: JsonObject, options: CallOptions): Promise<void> {
  const { run, select = asked.select, maxTokens = asked.maxTokens } = options;
  if (!run || typeof resultId !== "string" || !/^\w+$/.test(resultId)) {
    const message = `Name the result and the run that keeps it: toolcrib call ${READ_RESULT} '{"resultId": "res_…"}' --run run_…`;
    throw new CommandError(message, EXIT.usage);
  }
  const body = { ...asked, select, maxTokens };
  const path = runPath(run, `results/${resultId}`);
  printResult(options, run, await request<ResultPage>(findServer(), "POST", path, body));
}

async function call(tool: string, written: string, options: CallOptions): Promise<void> {
  const { toolVersion: version, idempotencyKey, select, maxTokens } = options;
  const args = await readObject("The arguments", written);
  if (tool === READ_RESULT) return read(args, options);
  const server = findServer();
  const runId = await runFor(server, options);
  // Said first, since a refusal is when one wants the trace.
  say(`Run ${runId}`);
  const body = { tool, version, arguments: args, idempotencyKey, select, maxTokens };
  const outcome = await withProgress(
    `Waiting for ${tool}`,
    request<CallOutcome>(server, "POST", runPath(runId, "calls"), body),
  ).catch(explainDetails);
  if (outcome.status === "tool_error") say(`${tool} answered with an error.`);
  if ("replayed" in outcome) say("This is the stored result of an earlier call with that key.");
  printOutcome(options, runId, outcome);
  process.exitCode = EXIT_CODES[outcome.status];
}

export function addCall(program: Command): void {
  const command = program
    .command("call")
    .summary("call a tool as a user's agent would")
    .description("call a tool as a user's agent would, under the same checks")
    .argument("<tool>", "its id or name, or read_result for more of a shortened result")
    .argument("[arguments]", "a JSON object, @file, or - for standard input", "{}")
    .option("--tool-version <number>", "refuse unless the run holds this version", wholeNumber)
    .option("--idempotency-key <key>", "a write is dispatched at most once for this key")
    .option("--select <jmespath>", "print only this of a JSON result")
    .option(
      "--max-tokens <count>",
      "shorten a longer result (default: the run's limit)",
      wholeNumber,
    )
    .addOption(jsonOption());
  addRunOptions(command)
    .addHelpText(
      "after",
      notes(
        "The call is real: it reaches the backend. It starts a run for the user and prints its id, unless --run names one.",
        "A call that needs approval exits with 5: once it is approved, make it again with --run. One that lacks a connection exits with 1, and prints the link if the user can sign in.",
        "Of a shortened or projected result, stdout has the data alone, and stderr says what was left out and how to read it. The exit code is still 0, so a script looks for `shortened` or `nextOffset` with --json.",
      ),
    )
    .addHelpText(
      "after",
      examples(
        `toolcrib call billing.refunds_list '{"customerId": "cus_101"}' -t acme -u support-1`,
        "toolcrib call billing.invoices_list --select 'items[].id' -t acme -u support-1",
        "toolcrib call billing.refunds_issue @refund.json --idempotency-key job-42 -t acme -u finance-1",
      ),
    )
    .action(call);
}
