import { createHmac } from "node:crypto";
import { enqueue, type Jobs } from "./jobs";
import type { JsonObject } from "./json";
import type { Platform } from "./platform";
import { USER_AGENT } from "./user-agent";

/** Queues an event for TOOLCRIB_WEBHOOK_URL. `data` waits in plain text: ids and names only. */
export async function announce(ctx: Platform, event: string, data: JsonObject): Promise<void> {
  if (!ctx.config.TOOLCRIB_WEBHOOK_URL) return;
  const payload = { id: crypto.randomUUID(), event, at: new Date().toISOString(), data };
  await enqueue(ctx, "webhook", payload, { attempts: 8 });
}

export async function deliverWebhook(ctx: Platform, payload: Jobs["webhook"]): Promise<void> {
  const { TOOLCRIB_WEBHOOK_URL: url, TOOLCRIB_WEBHOOK_SECRET: secret } = ctx.config;
  if (!url) return;
  const body = JSON.stringify(payload);
  const headers = new Headers({ "content-type": "application/json", "user-agent": USER_AGENT });
  if (secret) {
    const signature = createHmac("sha256", secret).update(body).digest("hex");
    headers.set("toolcrib-signature", `sha256=${signature}`);
  }
  const signal = AbortSignal.timeout(10_000);
  const response = await fetch(url, { method: "POST", headers, body, signal, redirect: "error" });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`The webhook answered ${response.status}.`);
}
