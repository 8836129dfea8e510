import { type Answer, jsonAnswer } from "./answer.js";
import { type Conversation, renew } from "./conversation.js";
import { isToolcribError } from "./errors.js";
import { withExactBounds } from "./run.js";
import type { Arguments, SearchReply, SearchRequest } from "./wire.js";

/** As many tools as in a run without limits, each with its schema. */
const ALL_SCHEMAS = { limit: 5, schemas: 20 };

export async function answerSearch(
  conversation: Conversation,
  input: Arguments,
  signal?: AbortSignal,
): Promise<Answer> {
  // The server repairs and checks both, and its complaint goes back to the model.
  const { query, limit } = input as { query: string; limit?: number | null };
  let run = conversation.run;
  function search(): Promise<SearchReply> {
    run = conversation.run;
    const form: Partial<SearchRequest> =
      conversation.nativeSearch && run.limits?.schemas !== undefined ? ALL_SCHEMAS : {};
    return run.search(query, { ...form, limit: limit ?? form.limit, signal });
  }
  const reply = await search().catch(async (error: unknown) => {
    if (isToolcribError(error, "run_expired") && (await renew(conversation, run))) return search();
    throw error;
  });

  for (const tool of reply.tools) conversation.found.set(tool.id, tool);
  for (const tool of ("more" in reply && reply.more) || []) {
    conversation.briefs.set(tool.id, { tool, run });
  }
  const tools = reply.tools
    .map(withExactBounds)
    .map(({ digest: _digest, ...forModel }) => forModel);
  const { tools: found, unavailable } = reply;
  const hint = reply.status === "no_relevant_tool" && reply.hint;
  return {
    ...jsonAnswer({ ...reply, tools }, false),
    found,
    ...(unavailable && { unavailable }),
    ...(hint && { hint }),
  };
}
