import { type Command, Option } from "commander";
import type { Decided, DraftPage, DraftStatus } from "@/lib/drafting/drafting";
import { didYouMean } from "@/lib/platform/reading/did-you-mean";
import type { Replay } from "@/lib/replay/replay";
import { CommandError, EXIT } from "../../exit";
import { type OutputOptions, print, say, withProgress } from "../../output";
import { decidedText, draftsText, replayText } from "../../text/draft-text";
import { ask, subcommand, toolIdIn } from "./task";

interface ReviewOptions extends OutputOptions {
  status?: DraftStatus | "any";
  all?: boolean;
  match?: string;
}

async function draftsOf(
  source: string,
  filter: Record<string, string>,
): Promise<DraftPage["items"]> {
  const drafts: DraftPage["items"] = [];
  const query = new URLSearchParams({ ...filter, limit: "200" });
  for (;;) {
    const { items, nextCursor } = await ask<DraftPage>(source, `drafts?${query}`);
    drafts.push(...items);
    if (!nextCursor) return drafts;
    query.set("cursor", nextCursor);
  }
}

function requireChoice(tools: string[], { all = false }: ReviewOptions): void {
  if (all === (tools.length === 0)) return;
  throw new CommandError("Name some tools, or give --all.", EXIT.usage);
}

/** The named tools' drafts, or else all of one status. */
async function selectionOf(
  source: string,
  tools: string[],
  options: ReviewOptions,
): Promise<object> {
  if (tools.length === 0) {
    const { upTo } = await ask<DraftPage>(source, "drafts?limit=1");
    return { upTo, status: options.status };
  }
  const revisions = new Map((await draftsOf(source, {})).map((one) => [one.toolId, one.revision]));
  const items = [...new Set(tools.map((name) => toolIdIn(source, name)))].map((toolId) => {
    const revision = revisions.get(toolId);
    if (revision !== undefined) return { toolId, revision };
    const fix = didYouMean(toolId, [...revisions.keys()]) ?? "";
    throw new CommandError(`${toolId} has no draft. ${fix}`.trim(), EXIT.usage);
  });
  return { items };
}

function report(verb: string, decided: Decided, options: OutputOptions): void {
  print(options, decided, () => decidedText(verb, decided));
  if (decided.skipped.length > 0) process.exitCode = EXIT.failed;
}

async function listDrafts(source: string, options: ReviewOptions): Promise<void> {
  const { status = "proposed", match } = options;
  const filter = { ...(status !== "any" && { status }), ...(match && { q: match }) };
  const drafts = await draftsOf(source, filter);
  if (drafts.length > 0 || options.json) print(options, drafts, draftsText);
  else say(`No drafts match. To see what there is: toolcrib draft status ${source}`);
}

async function replay(source: string, tools: string[], options: ReviewOptions): Promise<void> {
  const selection = await selectionOf(source, tools, options);
  const replayed = await withProgress("Replaying", ask<Replay>(source, "drafts/replay", selection));
  print(options, replayed, replayText);
  if (replayed.cases.broken > 0) process.exitCode = EXIT.failed;
}

function deciding(route: string, verb: string) {
  return async (source: string, tools: string[], options: ReviewOptions): Promise<void> => {
    requireChoice(tools, options);
    const selection = await selectionOf(source, tools, options);
    report(verb, await withProgress("Saving", ask<Decided>(source, route, selection)), options);
  };
}

async function withdraw(source: string, tools: string[], options: ReviewOptions): Promise<void> {
  requireChoice(tools, options);
  const toolIds = options.all ? undefined : tools.map((name) => toolIdIn(source, name));
  const decided = await ask<Decided>(source, "drafts/withdraw", { toolIds });
  report("Withdrew", decided, options);
  const same = options.all ? "--all --status withdrawn" : tools.join(" ");
  if (decided.changed > 0) say(`To bring drafts back: toolcrib draft accept ${source} ${same}`);
}

export function addReviewCommands(draft: Command): void {
  const status = (about: string, ...more: string[]): Option =>
    new Option("--status <status>", about)
      .choices(["proposed", "rejected", "withdrawn", ...more])
      .default("proposed");
  const onTools = (name: string, description: string): Command =>
    subcommand(draft, name, description).argument("[tools...]", "ids, or names at the source");

  subcommand(draft, "list", "print the drafts")
    .addOption(status("which ones", "accepted", "any"))
    .option("--match <text>", "only those with this text in their id or phrases")
    .action(listDrafts);
  onTools("replay", "show which searches and cases accepting would change")
    .addOption(status("without tools, all of this status"))
    .action(replay);
  onTools("accept", "let search use drafts, under the owner's cards")
    .option("--all", "every draft of a status, also one written since you listed them")
    .addOption(status("with --all; `withdrawn` brings back what was withdrawn"))
    .action(deciding("drafts/accept", "Accepted"));
  onTools("reject", "set drafts aside, until their tools change")
    .option("--all", "every proposed draft")
    .action(deciding("drafts/reject", "Rejected"));
  onTools("withdraw", "take model-written phrases out of search; the owner's words stay")
    .option("--all", "those of every tool of the source")
    .action(withdraw);
}
