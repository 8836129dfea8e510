// Prints the log of calls or the audit log as lines of JSON, and goes on where it stopped.
//
//   export TOOLCRIB_URL=http://127.0.0.1:3000 TOOLCRIB_ADMIN_KEY=…
//   node collect-log.mjs calls >> calls.jsonl
//   node collect-log.mjs audit >> audit.jsonl
//
// If it is killed between printing a page and saving the cursor, it prints that page again. Drop a
// row whose `id` and `at` you have seen.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const { TOOLCRIB_URL: url, TOOLCRIB_ADMIN_KEY: key } = process.env;
const log = process.argv[2];
if (!url || !key || (log !== "calls" && log !== "audit")) {
  console.error("Set TOOLCRIB_URL and TOOLCRIB_ADMIN_KEY, and name a log: calls or audit.");
  process.exit(2);
}

const file = `${log}.cursor`;
const headers = { authorization: `Bearer ${key}` };
let cursor = existsSync(file) ? readFileSync(file, "utf8") : "";

for (;;) {
  try {
    const query = `order=oldest&limit=200&cursor=${cursor}`;
    const reply = await fetch(`${url}/api/v1/${log}?${query}`, { headers });
    if (!reply.ok) throw new Error(await reply.text());
    const page = await reply.json();
    if (page.expired) console.error("Retention removed rows that were never collected.");
    for (const row of page.items) console.log(JSON.stringify(row));
    cursor = page.nextCursor;
    writeFileSync(file, cursor);
    if (page.items.length > 0) continue;
  } catch (error) {
    console.error(error.message);
  }
  await sleep(1000);
}
