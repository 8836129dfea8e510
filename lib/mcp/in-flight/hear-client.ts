// A client of 2025 answers a question, or cancels a call, in a request of its own, which may reach any
// node. It is passed to an address that names the caller and the session, so it reaches no other's call.
import type { RequestId } from "@modelcontextprotocol/server";
import { z } from "zod";
import { Failure } from "@/lib/platform/errors";
import { newId } from "@/lib/platform/ids";
import { isJsonObject, type JsonObject, stringifyJson, unmaskValue } from "@/lib/platform/json";
import { listenAt, listenersAt, sendMessage } from "@/lib/platform/messages";
import type { Platform } from "@/lib/platform/platform";
import type { UserAnswer } from "@/lib/platform/questions";
import { consume, type RateLimit } from "@/lib/platform/rate-limit";
import type { McpCaller } from "../mcp-caller";
import { ownerOf, type Peer } from "../peer";
import { SESSION_HEADER } from "./session-id";

const MAX_ANSWER_BYTES = 256 * 1024;

/** Each of them is a row in Postgres, whether or not a call waits for it. */
const PASSED_ON: RateLimit = {
  name: "answers and cancellations by this caller",
  points: 600,
  seconds: 60,
};

const answerSchema = z.object({
  action: z.enum(["accept", "decline", "cancel"]),
  // Some clients write an absent one as null.
  content: z
    .custom<JsonObject>(isJsonObject)
    .nullish()
    .transform((content) => content ?? undefined),
});

/** What a client said to a request of ours. An error is no answer. */
export interface ClientResponse {
  answer?: UserAnswer;
  /** As the response was authenticated, unless by a run token, whose run never changes. */
  caller?: McpCaller;
}

export function readAnswer(sent: unknown): UserAnswer | undefined {
  return answerSchema.safeParse(sent).data;
}

function addressOf(kind: "response" | "cancel", { caller, request }: Peer, id: unknown): string {
  return stringifyJson([kind, ownerOf(caller), request.headers.get(SESSION_HEADER), id]);
}

/** The id for a request to the client, and where its response will come. */
export function newRequestTo(peer: Peer): { id: string; address: string } {
  const id = newId("ask");
  return { id, address: addressOf("response", peer, id) };
}

/** Until the function that it returns is called. */
export function onCancellation(
  ctx: Platform,
  peer: Peer,
  id: RequestId,
  cancel: () => void,
): () => void {
  const address = addressOf("cancel", peer, unmaskValue(id));
  // Clients that share a key and have no session also share ids, and a guess could stop a write.
  const hear = (): void => {
    if (listenersAt(ctx, address) === 1) cancel();
  };
  return listenAt(ctx, address, hear, { since: peer.arrivedAt });
}

async function passOn(ctx: Platform, peer: Peer, address: string, message: object): Promise<void> {
  if (listenersAt(ctx, address) === 0) await consume(ctx, PASSED_ON, ownerOf(peer.caller));
  await sendMessage(ctx, address, message);
}

async function hearResponse(ctx: Platform, peer: Peer, { id, result }: JsonObject): Promise<void> {
  const { caller } = peer;
  const answer = readAnswer(result);
  const fits = !answer || Buffer.byteLength(stringifyJson(answer)) <= MAX_ANSWER_BYTES;
  const response: ClientResponse = {
    answer: fits ? answer : undefined,
    caller: "holder" in caller ? caller : undefined,
  };
  await passOn(ctx, peer, addressOf("response", peer, id), response);
  if (fits) return;
  const message = `An answer may have ${MAX_ANSWER_BYTES / 1024} KiB, so this one counted as a cancel.`;
  throw new Failure("payload_too_large", message);
}

/** Takes any message of a client of 2025, and acts on those that concern a call in flight. */
export async function hearClient(ctx: Platform, peer: Peer, message: JsonObject): Promise<void> {
  const { id, method, params } = message;
  if (method === undefined) return hearResponse(ctx, peer, message);
  if (method === "notifications/cancelled" && id === undefined && isJsonObject(params)) {
    await passOn(ctx, peer, addressOf("cancel", peer, params.requestId), {});
  }
}
