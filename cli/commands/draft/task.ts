import { type Command, Option } from "commander";
import { pathSegment } from "@/lib/client/path-segment";
import { CommandError, EXIT } from "../../exit";
import { list, wholeNumber } from "../../options";
import { jsonOption, type OutputOptions } from "../../output";
import { addRunRequestOptions, type RunOptions, runRequestOf } from "../../run";
import { findServer, request } from "../../server";

export interface TaskOptions extends RunOptions, OutputOptions {
  tools?: string[];
  limit?: number;
  again?: boolean;
  dataset?: boolean;
  name?: string;
}

/** Sends a request to a route below a source's own. */
export function ask<Reply>(source: string, route: string, body?: object): Promise<Reply> {
  const path = `/api/v1/sources/${pathSegment(source)}/${route}`;
  return request<Reply>(findServer(), body ? "POST" : "GET", path, body);
}

/** A tool may be named with or without its source. */
export function toolIdIn(source: string, name: string): string {
  return name.startsWith(`${source}.`) ? name : `${source}.${name}`;
}

export function subcommand(draft: Command, name: string, description: string): Command {
  return draft
    .command(name)
    .description(description)
    .argument("<source>", "the source's name")
    .addOption(jsonOption());
}

export function addDatasetOptions(command: Command): Command {
  return addRunRequestOptions(
    command
      .option("--dataset", "cases for the release gate instead, asked as the user below")
      .option("--name <name>", "the dataset's name (default: SOURCE-starter)"),
  );
}

/** Adds the options that say what is to be drafted. Call it after the command's own. */
export function addTaskOptions(command: Command): Command {
  const forCards = (flags: string, about: string): Option =>
    new Option(flags, about).conflicts("dataset");
  return addDatasetOptions(
    command
      .optionsGroup("What to draft (default: cards for the tools that lack one or have changed):")
      .addOption(forCards("--tools <a,b>", "only these tools").argParser(list))
      .addOption(forCards("--again", "also tools that have not changed since their draft"))
      .option(
        "-n, --limit <count>",
        "at most this many tools (a dataset's default: 50)",
        wholeNumber,
      ),
  );
}

export async function taskOf(source: string, options: TaskOptions): Promise<object> {
  const { tools, limit, again, dataset, name } = options;
  if (dataset) return { kind: "dataset", dataset: name, limit, ...(await runRequestOf(options)) };
  if (name || options.tenant || options.user || options.agent) {
    throw new CommandError("A name, a user and an agent are only for --dataset.", EXIT.usage);
  }
  return { kind: "cards", toolIds: tools?.map((one) => toolIdIn(source, one)), limit, again };
}
