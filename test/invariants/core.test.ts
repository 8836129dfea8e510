import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import canonicalize from "canonicalize";
import fc from "fast-check";
import { expect, test } from "vitest";
import { frozenJudge } from "@/lib/access/eligibility";
import { deciderOf } from "@/lib/access/verdict";
import { stillRuns } from "@/lib/catalog/compatibility";
import { digestOf } from "@/lib/catalog/digest";
import { stateNow } from "@/lib/catalog/revisions";
import { at, type CoreScenario, coreScenario } from "./arbitraries";
import { type CoreWorld, openCoreWorld, refOf } from "./core-world";
import { allows } from "./oracle";

const CASES = 200;

type Check = (world: CoreWorld, turn: number) => unknown;

/** Calls `check` before the first change and after each. */
async function play(scenario: CoreScenario, check: Check, absent?: Set<string>) {
  const world = await openCoreWorld(scenario, absent);
  await check(world, 0);
  for (const [turn, step] of scenario.steps.entries()) {
    await world.take(step);
    await check(world, turn + 1);
  }
  return world;
}

function forEveryScenario(seed: number, holds: (scenario: CoreScenario) => Promise<unknown>) {
  const property = fc.asyncProperty(coreScenario, async (one) => void (await holds(one)));
  return fc.assert(property, { seed, numRuns: CASES, endOnFailure: true });
}

/** Counts what the cases came to, so that a property cannot pass for want of its hard cases. */
function tally() {
  const counts: Record<string, number> = {};
  return {
    add(kind: string, count = 1): void {
      counts[kind] = (counts[kind] ?? 0) + count;
    },
    expectOften(...kinds: string[]): void {
      for (const kind of kinds) expect(counts[kind], kind).toBeGreaterThan(10);
    },
  };
}

const expectedRef = ({ tool, version }): string => refOf({ tool, number: version.number });
const sha256Of = (value: object): string =>
  createHash("sha256").update(canonicalize(value)).digest("hex");

function expectedOutcome(run, member): string {
  if (!member) return "tool_not_found";
  const { status, sunsetAt } = member.version;
  if (status === "revoked" || sunsetAt === 1) return "tool_version_revoked";
  return allows(run, member.tool) ? expectedRef(member) : "not_authorized";
}

test("1: a run is offered, finds and runs exactly what is eligible and still allowed", async () => {
  const seen = tally();
  await forEveryScenario(1, (scenario) =>
    play(scenario, async (world, turn) => {
      const run = at(world.runs, turn);
      const usable = run.expected.filter((one) => expectedOutcome(run, one) === expectedRef(one));
      const reachable = usable.filter(({ tool }) => !tool.source.down);
      const placed = (members, place) => members.filter((one) => one.place === place);
      const searchable = placed(reachable, "discoverable");
      const reads = reachable.filter(({ version }) => version.sideEffect === "read");
      const offered = world.offered(run);
      assert.deepEqual(offered.direct, placed(usable, "direct").map(expectedRef));
      assert.deepEqual(offered.searchable, searchable.map(expectedRef).sort());
      assert.deepEqual(
        offered.fallback.toSorted(),
        run.agent?.fallback ? reads.map(expectedRef).sort() : [],
      );
      for (const [kind, { length }] of Object.entries(offered)) seen.add(kind, length);

      // The rest is slower, and must see changes that came after something was cached.
      if (turn % 5 !== 0) return;
      for (const text of [at(scenario.queries, turn), at(world.tools, turn).id]) {
        const { candidates } = world.search(run, text, { hybrid: turn === 5 });
        const strangers = candidates.filter(({ id }) => !searchable.some((s) => s.tool.id === id));
        assert.deepEqual(strangers, []);
        seen.add("found", candidates.length);
      }
      for (const [n, { id }] of world.tools.entries()) {
        const member = run.expected.find(({ tool }) => tool.id === id);
        const version = at([undefined, undefined, 1, 2], turn + n);
        const isNamed = version === undefined || version === member?.version.number;
        const tool = n % 3 ? id : id.replace(".", "__");
        const { ran, code } = await world.call(run, { tool, version });
        assert.equal(ran ?? code, expectedOutcome(run, isNamed && member));
        seen.add(code ?? "ran");
      }
    }),
  );
  seen.expectOften("direct", "searchable", "fallback", "found", "ran");
  seen.expectOften("tool_not_found", "tool_version_revoked", "not_authorized");
});

/** Everything that the first run's agent is told, by both rankers, also when it guesses at names. */
async function transcriptOf(world: CoreWorld, { queries }: CoreScenario, guessed) {
  const [run] = world.runs;
  const names = guessed.map(({ id, name }, n) => at([id, name, id.replace(".", "__")], n));
  const calls = world.tools.map(({ id }, n) => ({ tool: id, version: n % 4 ? undefined : 2 }));
  return {
    count: run.membership.count,
    tokens: run.membership.tokens,
    offered: world.offered(run),
    searches: [
      ...[...queries, ...names].map((text, n) => world.search(run, text, { hybrid: n % 2 === 1 })),
      world.search(run, queries[0], { hybrid: true, domain: "money", limit: 2 }),
    ],
    calls: await Promise.all(calls.map((request) => world.call(run, request))),
  };
}

test("2: hidden tools change nothing that an agent is told", async () => {
  const seen = tally();
  await forEveryScenario(2, async (scenario) => {
    const whole = await play(scenario, () => {});
    // A replacement may be any tool that a fresh run would have.
    const [run] = whole.runs;
    const visible = [...run.expected, ...whole.expectedFor(run)].map(({ tool }) => tool.id);
    const hidden = whole.tools.filter(({ id }) => !visible.includes(id));
    if (hidden.length === 0) return;
    const alone = await play(scenario, () => {}, new Set(hidden.map(({ id }) => id)));

    const guessed = hidden.slice(-3);
    const told = await transcriptOf(alone, scenario, guessed);
    assert.deepEqual(await transcriptOf(whole, scenario, guessed), told);
    seen.add("found", told.searches.filter(({ candidates }) => candidates.length > 1).length);
    seen.add("replacement", told.calls.filter(({ details }) => details?.replacement).length);
  });
  seen.expectOften("found", "replacement");
});

test("3: a sync only adds versions, and never revives what an owner revoked", async () => {
  const seen = tally();
  await forEveryScenario(3, async (scenario) => {
    const first = new Map<string, string>();
    const revoked = new Set<string>();
    await play(scenario, ({ tools, mirror }) => {
      for (const tool of tools) {
        for (const [place, version] of tool.versions.entries()) {
          const { number, digest, definition, status } = version;
          const ref = refOf({ tool, number });
          if (!first.has(ref)) {
            first.set(ref, sha256Of({ id: tool.id, ...definition }));
            const twin = tool.versions.slice(0, place).findLast((one) => one.digest === digest);
            assert.ok(!twin?.revokedByOwner, `${ref} revives revoked content`);
            const before = tool.versions[place - 1];
            if (before?.revokedByOwner || before?.deprecatedByOwner || before?.wasStopped) {
              assert.equal(status, "pending", `${ref} passes an owner's decision`);
              // Nobody activates in this world, so the decision holds for every later version.
              version.wasStopped = true;
              seen.add("stopped");
            }
            seen.add(twin ? "returned" : number > 1 ? status : "first");
          }
          assert.deepEqual([number, digest], [place + 1, first.get(ref)]);
          if (status === "revoked") revoked.add(ref);
          else assert.ok(!revoked.has(ref), `${ref} is no longer revoked`);
        }
        const withStatus = (status) => tool.versions.filter((one) => one.status === status);
        assert.ok(withStatus("active").length <= 1 && withStatus("pending").length <= 1);
        for (const { definition } of withStatus("pending"))
          assert.deepEqual(definition, tool.listed);
        for (const { definition, number } of withStatus("active")) {
          if (number === tool.versions.length) assert.deepEqual(definition, tool.listed);
          else assert.ok(stillRuns(definition, tool.listed));
        }
      }
      for (const held of mirror.versions) assert.equal(held.digest, first.get(refOf(held)));
    });
  });
  seen.expectOften("returned", "active", "pending", "stopped");
});

test("3: a digest covers the whole definition, in any order of keys, and nothing else", () => {
  const schema = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 4 });
  const definition = fc.record(
    {
      description: fc.string({ unit: "grapheme" }),
      inputSchema: schema,
      outputSchema: schema,
      sideEffect: fc.constantFrom("read", "write", "destructive", "unknown"),
      binding: fc.record({ type: fc.constant("mcp"), url: fc.string(), operation: fc.string() }),
    },
    { requiredKeys: ["description", "inputSchema", "sideEffect", "binding"] },
  );
  const property = fc.property(fc.string(), definition, (id, content) => {
    const inputSchema = Object.fromEntries(Object.entries(content.inputSchema).reverse());
    const given = { ...content, inputSchema, card: { job: "Not digested" } };
    assert.equal(digestOf(id, given), sha256Of({ id, ...content }));
  });
  fc.assert(property, { seed: 33, numRuns: CASES });
});

test("4: a snapshot holds what was eligible at its start, whatever changes after", async () => {
  const seen = tally();
  await forEveryScenario(4, async (scenario) => {
    const statesAt = new Map<number, object[]>();
    await play(scenario, (world) => {
      statesAt.set(world.mirror.revision, Array.from(world.mirror.tools.values(), stateNow));
      for (const run of world.runs) {
        const members = run.expected.map(expectedRef).sort();
        assert.deepEqual(world.membersOf(run), members);
        assert.equal(run.membership.count, members.length);
        const offered = Object.values(world.offered(run)).flat();
        assert.ok(offered.every((ref) => members.includes(ref)));

        // As a node that has never seen the run derives them, from its stored snapshot.
        const { revision, passedRules, selection } = run.snapshot;
        const derived = statesAt
          .get(revision)
          .map(deciderOf(frozenJudge(passedRules), selection))
          .flatMap(({ id, version, eligible }) => (eligible ? [`${id}@${version}`] : []));
        assert.deepEqual(derived.sort(), members);

        const fresh = world.expectedFor(run).map(expectedRef);
        if (fresh.some((ref) => !members.includes(ref))) seen.add("would have grown");
        if (members.some((ref) => !fresh.includes(ref))) seen.add("would have shrunk");
      }
    });
  });
  seen.expectOften("would have grown", "would have shrunk");
});
