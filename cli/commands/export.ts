import { writeFileSync } from "node:fs";
import type { Command } from "commander";
import type { Reply } from "@/lib/api/contract";
import type { exportConfig } from "@/lib/api/contracts/config";
import { stringifyJson } from "@/lib/platform/json";
import { CommandError, EXIT } from "../exit";
import {
  counted,
  examples,
  inert,
  jsonOption,
  notes,
  type OutputOptions,
  print,
  say,
} from "../output";
import { findServer, request } from "../server";

type Exported = Reply<typeof exportConfig>;

/** Spells out what would steer a terminal, and U+FFFD, which `apply` takes for a wrong encoding. */
function spelt(text: string): string {
  return inert(text).replaceAll("\uFFFD", "\\ufffd");
}

async function asYaml(exported: Exported, url: string): Promise<string> {
  const { Document, visit } = await import("yaml");
  const document = new Document(exported);
  document.commentBefore = ` yaml-language-server: $schema=${url}/api/config.schema.json`;
  // Only within double quotes can a character be spelt out.
  visit(document, {
    Scalar(_, scalar) {
      const { value } = scalar;
      if (typeof value === "string" && spelt(value) !== value) scalar.type = "QUOTE_DOUBLE";
    },
  });
  return document.toString({ lineWidth: 0 }).trimEnd();
}

async function exportFile(options: OutputOptions & { output?: string }): Promise<void> {
  const server = findServer();
  const exported = await request<Exported>(server, "GET", "/api/v1/config");
  const text = options.json ? stringifyJson(exported, 2) : await asYaml(exported, server.url);
  if (options.output === undefined) return print({}, text, spelt);
  try {
    writeFileSync(options.output, `${spelt(text)}\n`);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new CommandError(`Cannot write ${options.output} (${code}).`, EXIT.usage);
  }
  const count = (section: object, noun: string): string =>
    counted(Object.keys(section).length, noun);
  const { sources, agents, tools, policies, groups } = exported;
  const mapped = groups ? `, ${count(groups, "group")}` : "";
  const guards = policies ? `, ${counted(Object.keys(policies).length, "policy", "policies")}` : "";
  say(
    `Wrote ${count(sources, "source")}, ${count(agents, "agent")}${guards}${mapped} and the settings of ${count(tools, "tool")} to ${options.output}.`,
  );
}

export function addExport(program: Command): void {
  program
    .command("export")
    .summary("print the configuration, without secrets")
    .description(
      "print sources, tool settings, policies, agents and groups as a config file that holds no secret",
    )
    .option("-o, --output <file>", "write to this file instead")
    .addOption(jsonOption())
    .addHelpText(
      "after",
      notes(
        "Header values, credentials, URL queries and a process's arguments and environment become variables, such as CRM_AUTHORIZATION. A URL's path is kept, and so are authorizationUrl, confirmUrl and connections.headers: put no secret there.",
        "While a source's entry is unedited but for `access`, and none of its variables is set, `apply` keeps the stored secrets. Set them to change the entry, or to apply it to another server.",
        "Keys, operators, directory records and connections are only in a backup. For model-written phrases, use `toolcrib draft export --accepted`.",
      ),
    )
    .addHelpText("after", examples("toolcrib export -o catalog.yaml", "toolcrib export --json"))
    .action(exportFile);
}
