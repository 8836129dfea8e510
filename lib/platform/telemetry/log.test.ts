import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";

/** A process that runs `script` with `log(count)`, which writes numbered lines of about 1 kB. */
function logging(script: string) {
  const program = `
    import { openLog } from "./lib/platform/telemetry/log.ts";
    const logger = openLog({ TOOLCRIB_LOG_LEVEL: "info" });
    function log(count) {
      for (let n = 0; n < count; n++) logger.info({ n }, "é".repeat(500));
    }
    ${script}`;
  const child = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", program]);
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

const numbersIn = (written: string): number[] =>
  written
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line).n);
const upTo = (count: number): number[] => Array.from({ length: count }, (_, n) => n);

test("no line is lost at exit", async () => {
  expect(numbersIn(await text(logging("log(20); process.exit()").stdout))).toEqual(upTo(20));
});

test("a reader that stalls holds nothing up, and later gets whole lines up to the bound", async () => {
  const child = logging(`log(12_000); console.error("logged"); process.stdin.resume()`);
  await once(child.stderr, "data");
  let written = "";
  child.stdout.setEncoding("utf8").on("data", (chunk) => {
    written += chunk;
  });
  await expect.poll(() => Buffer.byteLength(written), { timeout: 30_000 }).toBeGreaterThan(8e6);
  child.stdin.end();
  await once(child, "close");
  const numbers = numbersIn(written);
  expect(numbers).toEqual(upTo(numbers.length));
  expect(numbers.length).toBeLessThan(12_000);
});

test.each(["has stalled", "has gone"])("the process ends though its reader %s", async (state) => {
  const child = logging("log(2000); process.exit(7)");
  if (state === "has gone") child.stdout.destroy();
  expect((await once(child, "exit"))[0]).toBe(7);
});
