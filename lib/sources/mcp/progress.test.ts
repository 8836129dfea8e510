import { afterEach, describe, expect, test, vi } from "vitest";
import { MAX_TIMEOUT_MS } from "@/lib/sources/config";
import { resultMessage } from "@/test/support/raw-mcp-backend";
import { setUpRaw } from "./fixtures/set-up-raw";

const TIMEOUT_MS = 100_000;
const TIMED_OUT = { kind: "no_answer", reason: "it did not answer in time" };

afterEach(() => vi.useRealTimers());

describe.each(["sessions-events", "modern-events", "sse", "stdio"])("over %s", (transport) => {
  test("progress renews its own call's timeout, up to the maximum", async () => {
    vi.useFakeTimers({
      toFake: ["setTimeout", "clearTimeout", "performance"],
      shouldAdvanceTime: true,
    });
    const { server, call, onListChanged } = await setUpRaw(transport, { timeoutMs: TIMEOUT_MS });

    async function start() {
      const arrived = new Promise((resolve) => (server.onCall = resolve));
      const outcome = call();
      const { id, text, notify, answer } = await arrived;
      const token = JSON.stringify(JSON.parse(text).params._meta.progressToken);
      const params = `{"progressToken":${token},"progress":0.1234567890123456789,"total":18446744073709551615}`;
      async function workFor(ms) {
        notify(`{"jsonrpc":"2.0","method":"notifications/progress","params":${params}}`);
        // Messages are read in order, so this one's effect shows that the report has arrived.
        const read = new Promise((resolve) => onListChanged.mockImplementation(resolve));
        notify('{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}');
        await read;
        vi.advanceTimersByTime(ms);
      }
      return { outcome, workFor, finish: () => answer(resultMessage(id, '{"content":[]}')) };
    }

    const [busy, silent] = [await start(), await start()];
    for (let step = 0; step < 5; step++) await busy.workFor(TIMEOUT_MS * 0.8);
    busy.finish();
    expect(await busy.outcome).toMatchObject({ kind: "answered", isError: false });
    expect(await silent.outcome).toEqual(TIMED_OUT);

    const stalled = await start();
    await stalled.workFor(TIMEOUT_MS + 1);
    expect(await stalled.outcome).toEqual(TIMED_OUT);

    const endless = await start();
    for (let step = 0; step < 8; step++) await endless.workFor(MAX_TIMEOUT_MS / 8 + 1);
    expect(await endless.outcome).toEqual(TIMED_OUT);
  });
});
