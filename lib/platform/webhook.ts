import { createHmac } from "node:crypto";
import { unescape as percentDecoded } from "node:querystring";
import { Failure } from "./errors";
import { enqueue, type Jobs } from "./jobs";
import type { JsonObject } from "./json";
import { describeNetworkError } from "./network-error";
import type { Platform } from "./platform";
import { USER_AGENT } from "./user-agent";

const TIMEOUT_MS = 10_000;

/** Queues an event for TOOLCRIB_WEBHOOK_URL. `data` waits in plain text: ids and names only. */
export async function announce(ctx: Platform, event: string, data: JsonObject): Promise<void> {
  if (!ctx.config.TOOLCRIB_WEBHOOK_URL) return;
  const payload = { id: crypto.randomUUID(), event, at: new Date().toISOString(), data };
  await enqueue(ctx, "webhook", payload, { attempts: 8 });
}

export async function deliverWebhook(ctx: Platform, payload: Jobs["webhook"]): Promise<void> {
  const { TOOLCRIB_WEBHOOK_URL: address, TOOLCRIB_WEBHOOK_SECRET: secret } = ctx.config;
  if (!address) return;
  const url = new URL(address);
  const body = JSON.stringify(payload);
  const headers = new Headers({ "content-type": "application/json", "user-agent": USER_AGENT });
  // `fetch` refuses a URL that holds credentials.
  if (url.username || url.password) {
    const credentials = Buffer.from(percentDecoded(`${url.username}:${url.password}`));
    headers.set("authorization", `Basic ${credentials.toString("base64")}`);
    Object.assign(url, { username: "", password: "" });
  }
  if (secret) {
    const signature = createHmac("sha256", secret).update(body).digest("hex");
    headers.set("toolcrib-signature", `sha256=${signature}`);
  }
  // Only a `Failure` keeps its message in the log. The URL stays out of it: it may hold a token.
  function fail(reason: string): never {
    const message = `The webhook did not take ${payload.event}: ${reason}.`;
    throw new Failure("service_unavailable", message);
  }
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const request = { method: "POST", headers, body, signal, redirect: "manual" } as const;
  const response = await fetch(url, request).catch((error) => fail(describeNetworkError(error)));
  await response.body?.cancel();
  if (!response.ok) fail(`it answered ${response.status}`);
}
