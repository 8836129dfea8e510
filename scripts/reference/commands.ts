import { Command } from "commander";
import { EXIT_MEANINGS } from "@/cli/exit";
import { addPrincipalOptions } from "@/cli/options";
import { buildProgram } from "@/cli/program";
import { addRunRequestOptions } from "@/cli/run";
import { code, table } from "./markdown";

function flagsOf({ options }: Command): string[] {
  return options.map(({ long, flags }) => long ?? flags);
}

function without(flags: string[], others: string[]): string[] {
  return flags.filter((flag) => !others.includes(flag));
}

const USER = flagsOf(addPrincipalOptions(new Command()));
const RUN = flagsOf(addRunRequestOptions(new Command()));

/** Options that several commands share are listed once, under a name. */
function optionsOf(command: Command): string {
  const flags = without(flagsOf(command), ["--json"]);
  const [name, shared] = Object.entries({ "_run options_": RUN, "_user options_": USER }).find(
    ([, group]) => group.every((flag) => flags.includes(flag)),
  ) ?? ["", []];
  return `${without(flags, shared).map(code).join(" ")} ${name}`;
}

function runnable(command: Command): Command[] {
  return command.commands.length > 0 ? command.commands.flatMap(runnable) : [command];
}

function nameOf(command: Command): string {
  const { parent } = command;
  return parent?.parent ? `${nameOf(parent)} ${command.name()}` : command.name();
}

function rowOf(command: Command): string[] {
  const usage = `${nameOf(command)} ${command.usage().replace("[options]", "").trim()}`.trim();
  const line = command.summary() || command.description();
  return [code(usage), line.charAt(0).toUpperCase() + line.slice(1), optionsOf(command)];
}

export function commandsPage(): string[] {
  const commands = runnable(buildProgram());
  const plain = commands.filter((command) => !flagsOf(command).includes("--json"));
  return [
    "# Commands",
    "`toolcrib COMMAND --help` explains each option. In a checkout, write `npx toolcrib`.\n" +
      "A command finds its node by `TOOLCRIB_URL` and `TOOLCRIB_ADMIN_KEY`, or else in the local data folder.\n" +
      "It uses the HTTP API, described at `/api/openapi.json`.\n" +
      `All take \`--json\` except ${plain.map(nameOf).map(code).join(", ")}.`,
    table(["Command", "What it does", "Options"], commands.map(rowOf)),
    `The _user options_ say who is asking: ${USER.map(code).join(" ")}.\n` +
      `The _run options_ are those and ${without(RUN, USER).map(code).join(" ")}.`,
    "## Exit codes",
    table(["Code", "Meaning"], Object.entries(EXIT_MEANINGS)),
  ];
}
