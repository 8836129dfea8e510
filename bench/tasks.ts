// Counts every token that a scripted model reads in whole tasks on a real Gitea, with limits and without.
//   npm run bench:tasks [-- --transcript]
// The script does each task in a new run through the MCP endpoint, on Gitea's own spec with no
// cards or overlays. It searches in plain words, rewords a search that missed, and fetches a tool's
// schema before it calls it. "Selects on the call" knows which fields it needs. "Reads on" gives no
// `select`: when a shortened result lacks what it needs, it asks `read_result` for that, or pages
// through a text. Tokens are counted with the `o200k_base` encoding, definitions and notes
// included. The searches and the limits were fixed before the first run.
import { parseArgs } from "node:util";
import { type ContextLimits, SUGGESTED_LIMITS } from "@/lib/platform/context-limits";
import { type RealNode, startRealNode } from "@/test/support/real-node";
import { findGitea, startGitea } from "./gitea/server";
import { searchesByWords } from "./speed/http";
import { openConversation } from "./tasks/conversation";
import { SOURCE, scriptedModel } from "./tasks/model";
import { type Attempt, reportEstimates, reportTokens } from "./tasks/report";
import { seed } from "./tasks/seed";
import { TASKS, type Task } from "./tasks/tasks";

interface Way {
  limits?: ContextLimits;
  selectsUpfront: boolean;
}

const WAYS: Record<string, Way> = {
  "No limits": { selectsUpfront: false },
  "Selects on the call": { limits: SUGGESTED_LIMITS, selectsUpfront: true },
  "Reads on": { limits: SUGGESTED_LIMITS, selectsUpfront: false },
};

const { values } = parseArgs({ options: { transcript: { type: "boolean", default: false } } });

async function attempt(
  node: RealNode,
  { limits, selectsUpfront }: Way,
  { name, request, perform }: Task,
  truth: Parameters<Task["perform"]>[1],
): Promise<Attempt> {
  const run = await node.admin.startRun({}, { limits });
  const conversation = await openConversation(node.url, run.token);
  const { upfront, turns } = conversation;
  let isCompleted = true;
  await perform(scriptedModel(conversation, selectsUpfront), truth).catch((error: unknown) => {
    console.error(`${name} failed.`, error);
    isCompleted = false;
  });
  await conversation.close();
  if (await searchesByWords(node, run)) throw new Error("The embedding model is not working.");
  if (values.transcript) {
    console.log(`\n# ${request}`);
    for (const { written, texts } of turns) console.log(`> ${written}\n${texts.join("\n")}`);
  }
  return { task: name, opening: `${upfront}\n${request}`, turns, isCompleted };
}

/** The tasks write, so each way has a Gitea of its own. */
async function attemptAll(node: RealNode, way: Way): Promise<Attempt[]> {
  const gitea = await startGitea(await findGitea(), "gitea");
  try {
    const token = await seed(gitea);
    await node.admin.addSource(SOURCE, {
      type: "openapi",
      specUrl: `${gitea.url}/swagger.v1.json`,
      baseUrl: gitea.apiUrl,
      headers: { authorization: `token ${token}` },
    });
    const attempts: Attempt[] = [];
    for (const task of TASKS) {
      attempts.push(await attempt(node, way, task, (route) => gitea.ask(token, route)));
    }
    return attempts;
  } finally {
    await gitea.remove();
  }
}

process.env.TOOLCRIB_SKIP_BUILD = "1";
const node = await startRealNode({ TOOLCRIB_EMBEDDING_MODEL: undefined });
try {
  const ways = new Map<string, Attempt[]>();
  for (const [name, way] of Object.entries(WAYS)) ways.set(name, await attemptAll(node, way));
  reportTokens(ways);
  reportEstimates([...ways.values()]);
} finally {
  await node.remove();
}
