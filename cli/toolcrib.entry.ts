import { Command, CommanderError } from "commander";
import { messageOf } from "@/lib/platform/errors";
import { description, version } from "@/package.json";
import { addApply } from "./commands/apply";
import { addBackup } from "./commands/backup";
import { addCall } from "./commands/call";
import { addCalls } from "./commands/calls";
import { addClients } from "./commands/clients";
import { addDemo } from "./commands/demo";
import { addDiscoveryKey } from "./commands/discovery-key";
import { addDoctor } from "./commands/doctor";
import { addDraft } from "./commands/draft/draft";
import { addEval } from "./commands/eval";
import { addExport } from "./commands/export";
import { addGroups } from "./commands/groups";
import { addKeys } from "./commands/keys";
import { addMcp } from "./commands/mcp";
import { addOperators } from "./commands/operators";
import { addRestore } from "./commands/restore";
import { addSchema } from "./commands/schema";
import { addSearch } from "./commands/search";
import { addStart } from "./commands/start";
import { addSync } from "./commands/sync";
import { addTrace } from "./commands/trace";
import { CommandError, EXIT, exitCodeOf } from "./exit";
import { type OutputOptions, print, say } from "./output";

// Commands made with `program.command()` inherit `exitOverride`.
const program = new Command("toolcrib").description(description).version(version).exitOverride();

addStart(program);
addApply(program);
addExport(program);
addSchema(program);
addSync(program);
addSearch(program);
addCall(program);
addTrace(program);
addCalls(program);
addEval(program);
addDraft(program);
addKeys(program);
addClients(program);
addOperators(program);
addGroups(program);
addDemo(program);
addMcp(program);
addDoctor(program);
addBackup(program);
addRestore(program);
addDiscoveryKey(program);

let options: OutputOptions = {};
program.hook("preAction", (_, command) => {
  options = command.opts();
});

// A reader such as `head` may leave before the output ends.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.usage;
  } else {
    const refusal = error instanceof CommandError && error.refusal;
    if (refusal && options.json) print(options, { error: refusal }, String);
    say(`toolcrib: ${messageOf(error)}`);
    process.exitCode = exitCodeOf(error);
  }
}
