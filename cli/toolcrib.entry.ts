import { CommanderError } from "commander";
import { messageOf } from "@/lib/platform/errors";
import { CommandError, EXIT, exitCodeOf } from "./exit";
import { type OutputOptions, print, say } from "./output";
import { buildProgram } from "./program";

const program = buildProgram();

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
