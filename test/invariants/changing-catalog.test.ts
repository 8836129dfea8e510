import { createHash } from "node:crypto";
import canonicalize from "canonicalize";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createMigratedDatabase } from "@/test/support/database";
import { startTestNode, type TestNode } from "@/test/support/test-node";
import { type Scenario, scenario } from "./arbitraries";
import { allows } from "./oracle";
import { openWorld, type World } from "./world";

let database;
let node: TestNode;

beforeAll(async () => {
  database = await createMigratedDatabase();
  node = await startTestNode({ DATABASE_URL: database.url });
});
afterAll(() => node.stop().then(database.drop));

/** Plays random catalogs, rules and changes, with `check` before the first change and after each. */
function always(seed: number, check: (world: World, scenario: Scenario) => Promise<void>) {
  const property = fc.asyncProperty(scenario, async (played) => {
    const world = await openWorld(node, played);
    try {
      await check(world, played);
      for (const step of played.steps) {
        await world.take(step);
        await check(world, played);
      }
    } finally {
      await world.close();
    }
  });
  return fc.assert(property, { seed, numRuns: 5, endOnFailure: true });
}

const refOf = ({ id, version }) => ({ id, version });

test("1: whatever is found or executed is eligible, and still allowed", async () => {
  const seen = { found: 0, executed: 0, hidden: 0, withdrawn: 0 };
  await always(1, async ({ runs, tools }, { queries }) => {
    for (const run of runs) {
      const allowedAtStart = run.allowedAtStart.map((tool) => tool.id);
      for (const { id } of run.members) expect(allowedAtStart).toContain(id);
      const usable = run.members.filter(({ id, version }) => {
        const tool = tools.find((one) => one.id === id);
        return allows(run, tool) && !(tool.firstRevoked && version === 1);
      });

      for (const query of queries) {
        const found = (await run.search(query, { limit: 20 })).body.tools.map(refOf);
        for (const candidate of found) expect(usable).toContainEqual(candidate);
        seen.found += found.length;
      }
      const callEach = tools.map(async ({ id, name, source }) => {
        const note = crypto.randomUUID();
        const { body } = await run.call(id, { note });
        const sent = source.backend.calls.filter((call) => call.arguments.note === note);
        expect(sent.map((call) => call.name)).toEqual(body.status === "ok" ? [name] : []);
        const member = run.members.some((one) => one.id === id);
        expect(body.error?.code === "tool_not_found").toBe(!member);
        if (sent.length > 0) expect(usable.map((one) => one.id)).toContain(id);
        seen[sent.length > 0 ? "executed" : member ? "withdrawn" : "hidden"]++;
      });
      await Promise.all(callEach);
    }
  });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(20);
});

test("3: a version never changes, and its digest is that of its content", async () => {
  const first = new Map<string, object>();
  await always(3, async ({ tools }) => {
    const rows = await node.ctx.db.toolVersion.findMany({
      where: { toolId: { in: tools.map((tool) => tool.id) } },
    });
    for (const { toolId, number, digest, definition, sideEffect } of rows) {
      const key = `${toolId}@${number}`;
      if (!first.has(key)) first.set(key, { digest, definition, sideEffect });
      expect({ digest, definition, sideEffect }).toEqual(first.get(key));
      const content = canonicalize({ id: toolId, ...JSON.parse(definition) });
      expect(digest).toBe(createHash("sha256").update(content).digest("hex"));
    }
    for (const { id, content } of tools.filter((tool) => tool.listed && !tool.firstRevoked)) {
      const own = rows.filter((row) => row.toolId === id);
      const newest = own.find((row) => row.number === own.length);
      const { description, inputSchema } = content;
      expect(JSON.parse(newest.definition)).toMatchObject({ description, inputSchema });
    }
  });
  expect([...first.keys()].filter((key) => key.endsWith("@2")).length).toBeGreaterThan(3);
});

test("4: a snapshot never grows or shifts, even for a node that derives it afresh", async () => {
  const frozen = new Map<string, object[]>();
  const membersOf = async (id: string) =>
    (await node.admin.ok("GET", `runs/${id}/eligible?limit=200`)).items.map(refOf);
  await always(4, async ({ runs }) => {
    for (const run of runs) {
      frozen.set(run.id, run.members);
      expect(await membersOf(run.id)).toEqual(run.members);
    }
  });

  await node.stop();
  node = await startTestNode({ DATABASE_URL: database.url });
  for (const [id, members] of frozen) expect(await membersOf(id)).toEqual(members);
  expect([...frozen.values()].flat().length).toBeGreaterThan(50);
});
