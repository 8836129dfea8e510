import { type Command, Option } from "commander";
import type { Reply } from "@/lib/api/contract";
import type { startRun } from "@/lib/api/contracts/runs";
import { pathSegment } from "@/lib/client/path-segment";
import { addPrincipalOptions, type PrincipalOptions, principalOf, readObject } from "./options";
import { request, type Server } from "./server";

export interface RunOptions extends PrincipalOptions {
  run?: string;
  agent?: string;
  environment?: string;
  workflow?: string;
  stage?: string;
  context?: string;
  input?: string;
}

export function addRunRequestOptions(command: Command): Command {
  return addPrincipalOptions(command)
    .optionsGroup("The run:")
    .option("-a, --agent <name>", "the agent, which narrows the user's tools")
    .option("--environment <name>", "the environment")
    .option("--workflow <name>", "the workflow")
    .option("--stage <name>", "the workflow's stage")
    .option(
      "--context <json>",
      "what conditions see as context; also @file, or - for standard input",
    )
    .option("--input <json>", "what conditions see as input; also @file, or - for standard input");
}

/** Adds the options that say in which run a command works. Call it after the command's own. */
export function addRunOptions(command: Command): Command {
  const own = command.options.length;
  addRunRequestOptions(command);
  const ofNewRun = command.options.slice(own).map((option) => option.attributeName());
  return command.addOption(
    new Option("--run <id>", "go on in this run instead of starting one").conflicts(ofNewRun),
  );
}

export async function runRequestOf(options: RunOptions): Promise<object> {
  const { agent, environment, workflow, stage, context, input } = options;
  return {
    principal: principalOf(options),
    ...{ agent, environment, workflow, stage },
    context: context && (await readObject("--context", context)),
    input: input && (await readObject("--input", input)),
  };
}

/** The id of the run that the options name, or of a new one for the user that they describe. */
export async function runFor(server: Server, options: RunOptions): Promise<string> {
  if (options.run) return options.run;
  const body = await runRequestOf(options);
  return (await request<Reply<typeof startRun>>(server, "POST", "/api/v1/runs", body)).id;
}

export function runPath(id: string, rest: string): string {
  return `/api/v1/runs/${pathSegment(id)}/${rest}`;
}
