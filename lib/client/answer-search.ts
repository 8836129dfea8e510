import { type Answer, jsonAnswer } from "./answer.js";
import { type Conversation, renew } from "./conversation.js";
import { isToolcribError } from "./errors.js";
import { withExactBounds } from "./run.js";
import type { Arguments, SearchReply } from "./wire.js";

export async function answerSearch(
  conversation: Conversation,
  input: Arguments,
  signal?: AbortSignal,
): Promise<Answer> {
  // The server repairs and checks both, and its complaint goes back to the model.
  const { query, limit } = input as { query: string; limit?: number | null };
  const asked = conversation.run;
  const search = (): Promise<SearchReply> =>
    conversation.run.search(query, { limit: limit ?? undefined, signal });
  const reply = await search().catch(async (error: unknown) => {
    if (isToolcribError(error, "run_expired") && (await renew(conversation, asked)))
      return search();
    throw error;
  });

  for (const tool of reply.tools) conversation.found.set(tool.id, tool);
  const tools = reply.tools
    .map(withExactBounds)
    .map(({ digest: _digest, ...forModel }) => forModel);
  const { tools: found, unavailable } = reply;
  return { ...jsonAnswer({ ...reply, tools }, false), found, ...(unavailable && { unavailable }) };
}
