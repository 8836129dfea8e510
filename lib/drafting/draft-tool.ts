import { estimateTokens } from "@/lib/catalog/agent-tool";
import type { ToolRecord } from "@/lib/catalog/mirror";
import type { ActorContext, Change } from "@/lib/platform/change";
import { type ChatEndpoint, complete, type NoAnswer } from "@/lib/platform/chat-model";
import type { Prisma } from "@/lib/platform/generated/client";
import { clipped } from "@/lib/platform/text";
import { changeDrafts, type Destination, keepLines } from "./keep-lines";
import { messagesFor, STYLES } from "./prompt";
import { bare, linesOfReply, usableLines } from "./read-lines";
import { draftingState } from "./state";
import { type Briefed, takesDrafts, undrafted, withBriefs } from "./work";

export interface Drafter extends Destination {
  jobId: string;
  endpoint: ChatEndpoint;
  signal: AbortSignal;
  siblingsOf(tool: ToolRecord): string[];
}

/** A `NoAnswer` is the endpoint's doing, and leaves the tool to be asked for again. */
export type ToolOutcome = "drafted" | "dropped" | { failure: string } | NoAnswer;

/** For the first try and the second. */
const TEMPERATURES = [0.3, 0.8];
/** The first stops a small model that rambles. One that reasons before it answers needs the second. */
const REPLY_TOKENS = { short: 300, roomy: 4000 };

async function updateJob(
  tx: Pick<Change, "db">,
  id: string,
  data: Prisma.DraftJobUpdateManyMutationInput,
): Promise<void> {
  await tx.db.draftJob.updateMany({ where: { id }, data });
}

/** Since the job began, the tool may have left, been given a card, or been drafted from a file. */
async function stillWanted(
  ctx: ActorContext,
  { task, tools }: Drafter,
  toolId: string,
): Promise<Briefed | undefined> {
  const tool = tools.filter(({ id }) => id === toolId);
  if (task.kind === "dataset") return (await withBriefs(ctx, tool))[0];
  const briefed = await withBriefs(ctx, tool.filter(takesDrafts));
  return (task.again ? briefed : await undrafted(ctx, briefed))[0];
}

/** The draft is stored and struck off the job in one transaction, so none is paid for twice. */
function store(
  ctx: ActorContext,
  drafter: Drafter,
  one: Briefed,
  lines: string[],
): Promise<string | undefined> {
  const { jobId, source } = drafter;
  return changeDrafts(ctx, source, async (tx) => {
    const where = { jobId, toolId: one.tool.id };
    if ((await tx.db.draftItem.count({ where })) === 0) return undefined;
    const [kept] = await keepLines(tx, drafter, [{ ...one, lines }]);
    if (kept?.outcome === "refused") return kept.flaws.join(" ");
    await tx.db.draftItem.deleteMany({ where });
    await updateJob(tx, jobId, { drafted: { increment: 1 } });
    return undefined;
  });
}

/** Asks the model about one tool, and once more if the reply is of no use. */
export async function draftTool(
  ctx: ActorContext,
  drafter: Drafter,
  toolId: string,
): Promise<ToolOutcome> {
  const { jobId, task, endpoint, signal } = drafter;
  const one = await stillWanted(ctx, drafter, toolId);
  if (!one) return "dropped";
  const otherTools = drafter.siblingsOf(one.tool);
  let alreadyTaken: string[] | undefined;
  let failure = "";
  const state = draftingState(ctx);
  for (const temperature of TEMPERATURES) {
    const settings = { temperature, max_tokens: REPLY_TOKENS[state.needsRoom ? "roomy" : "short"] };
    const messages = messagesFor(task.kind, one.brief, { otherTools, alreadyTaken });
    const answer = await complete(ctx, endpoint, { ...settings, messages }, { signal });
    if ("fault" in answer) {
      if (answer.fault !== "unfit") return answer;
      failure = `The endpoint gave no answer: ${answer.reason}.`;
      continue;
    }
    const { input = estimateTokens(messages), output = estimateTokens(answer.text) } =
      answer.tokens ?? {};
    await updateJob(ctx, jobId, {
      requests: { increment: 1 },
      inputTokens: { increment: input },
      outputTokens: { increment: output },
    });
    const { lines } = usableLines(
      linesOfReply(answer, one.brief.name, task.kind),
      STYLES[task.kind].count,
    );
    if (lines.length === 0) {
      state.needsRoom ||= answer.isCutOff;
      const how = answer.isCutOff ? "was cut off before" : "held no";
      failure = `The reply ${how} usable lines: "${clipped(bare(answer.text))}"`;
      continue;
    }
    const refusal = await store(ctx, drafter, one, lines);
    if (refusal === undefined) return "drafted";
    failure = refusal;
    alreadyTaken = lines;
  }
  return { failure };
}
