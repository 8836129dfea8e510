import type { Command } from "commander";
import { examples, notes, print } from "../output";

export function addSchema(program: Command): void {
  program
    .command("schema")
    .summary("print the JSON Schema of config files")
    .description("print the JSON Schema of config files, for editors; needs no server")
    .addHelpText(
      "after",
      notes(
        "A node serves the same at /api/config.schema.json. For the YAML language server, start a file with `# yaml-language-server: $schema=` and that path or URL.",
      ),
    )
    .addHelpText("after", examples("toolcrib schema > toolcrib.schema.json"))
    .action(async () => {
      const { editorSchema } = await import("@/lib/manifest/editor-schema");
      print({ json: true }, editorSchema(), String);
    });
}
