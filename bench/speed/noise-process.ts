// The noisy tenant, in a process of its own so that its work does not delay the measuring.
import { request } from "undici";
import type { Exchange } from "./http";

export interface Noise {
  /** `#n` in its body becomes a number that is never the same twice. */
  exchange: Exchange;
  atOnce: number;
}

/** How many were answered with each status and outcome, such as `200 ok`. */
export type Answers = Record<string, number>;

type Answered = { status?: string; error?: { code: string }; shortened?: object };

let isStopped = false;
let sent = 0;

async function sendAgainAndAgain(
  { url, body = "", ...options }: Exchange,
  answers: Answers,
): Promise<void> {
  const constant = body.includes("#n") ? undefined : Buffer.from(body);
  while (!isStopped) {
    const fresh = constant ?? body.replaceAll("#n", String(++sent));
    const outcome = await request(url, { ...options, body: fresh }).then(
      async (reply) => {
        const { status = "read", error, shortened } = (await reply.body.json()) as Answered;
        return `${reply.statusCode} ${error?.code ?? (shortened ? "shortened" : status)}`;
      },
      () => "no answer",
    );
    answers[outcome] = (answers[outcome] ?? 0) + 1;
  }
}

process.once("message", async ({ exchange, atOnce }: Noise) => {
  const answers: Answers = {};
  process.once("message", () => {
    isStopped = true;
  });
  await Promise.all(Array.from({ length: atOnce }, () => sendAgainAndAgain(exchange, answers)));
  process.send?.(answers);
});
process.on("disconnect", () => process.exit());
process.send?.("ready");
