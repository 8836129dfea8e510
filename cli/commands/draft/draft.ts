import type { Command } from "commander";
import { examples, notes } from "../../output";
import { addExchangeCommands } from "./exchange";
import { addJobCommands } from "./job";
import { addReviewCommands } from "./review";

export function addDraft(program: Command): void {
  const draft = program
    .command("draft")
    .description("have a model draft cards or a starter dataset, and review what it wrote")
    .addHelpText(
      "after",
      notes(
        "Search uses no draft until it is accepted. Accepted phrases are kept beside your card, where no edit, sync or apply touches them, and a tool that changes keeps them until you accept its new draft. The exit code is 1 if a job stops or leaves a tool failed, if an import or a decision skips a tool, or if a replay breaks a stored case.",
      ),
    )
    .addHelpText(
      "after",
      examples(
        "toolcrib draft status billing",
        "toolcrib draft start billing --dry-run --prices 0.15,0.6",
        "toolcrib draft export billing",
        "toolcrib draft replay billing",
        "toolcrib draft accept billing --all",
      ),
    );
  addJobCommands(draft);
  addExchangeCommands(draft);
  addReviewCommands(draft);
}
