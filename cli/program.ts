import { Command } from "commander";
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
import { EXIT_MEANINGS } from "./exit";
import { notes, table } from "./output";

/** Every command. `npm run docs` writes docs/reference/commands.md from it. */
export function buildProgram(): Command {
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
  const exitCodes = Object.entries(EXIT_MEANINGS).map(([code, meaning]) => [`  ${code}`, meaning]);
  return program
    .addHelpText(
      "after",
      notes(
        "A command finds its node by TOOLCRIB_URL and TOOLCRIB_ADMIN_KEY. For either that is not set it looks in the data folder: TOOLCRIB_DATA_DIR, else .toolcrib, or .toolcrib-demo while only the demo runs. A folder's key is sent only to that folder's node.",
        'Results go to stdout, and progress and warnings to stderr. With --json, a refusal by the server is printed as {"error": …}.',
      ),
    )
    .addHelpText("after", `\nExit codes:\n${table(exitCodes)}`);
}
