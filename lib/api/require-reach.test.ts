// Walks every route as every kind of caller. What to expect of each is in test/reach.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { z } from "zod";
import { flushTraces } from "@/lib/traces/buffer";
import { type Expectation, OWNERS, type Request, SESSIONS } from "@/test/reach/expectation";
import { OF_CATALOG } from "@/test/reach/of-catalog";
import { OF_INSTALLATION } from "@/test/reach/of-installation";
import { OF_RUNS } from "@/test/reach/of-runs";
import { OF_USERS } from "@/test/reach/of-users";
import { type CallerName, startWorld, type Things, type World } from "@/test/reach/world";
import { contracts } from "./contracts";

const EXPECTED: Record<string, Expectation> = {
  ...OF_RUNS,
  ...OF_CATALOG,
  ...OF_INSTALLATION,
  ...OF_USERS,
};
const ROUTES = Object.keys(EXPECTED);

const OF_TENANT = ["tenant", "principalToken", "authorization"];
const OF_BOTH = ["run", "liveRun", "approval"];

/** What another's things are to a caller with a limit, and the text that would give them away. */
function limitOf(caller: CallerName) {
  const { run, approval, call, item } = world.things.theirs;
  if (caller === "tenantKey") {
    const swaps = [...OF_TENANT, ...OF_BOTH];
    return { swaps, marker: new RegExp(["globex", run, approval, call].join("|")) };
  }
  if (caller === "user") return { swaps: [], marker: new RegExp(`globex|${approval}|whispered`) };
  if (!OWNERS.includes(caller)) return undefined;
  const swaps = Object.keys(world.things.ours).filter((name) => !OF_TENANT.includes(name));
  return { swaps, marker: new RegExp(["rival|whispered", run, approval, call, item].join("|")) };
}

let world: World;
const madeFor = new Map<string, unknown>();

beforeAll(async () => {
  world = await startWorld();
});
afterAll(() => world.stop());

const callers = () => Object.keys(world.callers) as CallerName[];

function thingsOf(caller: CallerName): Things {
  return { ...world.things.ours, ...(caller === "owner" && { liveRun: world.playground.id }) };
}

function send(caller: CallerName, name: string, [path, body]: Request) {
  const address = path.startsWith("/") ? path : `/api/v1/${path}`;
  const { method, path: declared } = contracts[name];
  expect(address).toMatch(new RegExp(`^${declared.replace(/\{\w+\}/g, "[^/?]+")}($|\\?)`));
  return world.callers[caller].send(method, address, body);
}

/** These move by themselves, and hold nothing that a request decides. */
const BY_THEMSELVES = {
  tables: /^(syncs|wordings|rate_limits|inbox_sightings|\w+_(counts|totals|mark))$/,
  columns: "{sync_due_at,listed_at}",
  rows: { kind: "index_mismatch" },
};

async function stored() {
  const { pool } = world.node.ctx;
  await flushTraces(world.node.ctx);
  const { rows } = await pool.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
  const tables = rows.map((row) => row.tablename).filter((one) => !BY_THEMSELVES.tables.test(one));
  const digests = tables.map(
    (table) => `(SELECT md5(string_agg(row, '' ORDER BY row)) FROM
      (SELECT (to_jsonb(t) - $1::text[])::text AS row FROM "${table}" t
       WHERE NOT to_jsonb(t) @> $2) rows) AS "${table}"`,
  );
  return (await pool.query(`SELECT ${digests.join()}`, [BY_THEMSELVES.columns, BY_THEMSELVES.rows]))
    .rows[0];
}

test("every route has an expectation", () => {
  expect(ROUTES.toSorted()).toEqual(Object.keys(contracts).sort());
});

test("every field that a reach names is one that its route takes", () => {
  const has = (schema, [field, ...rest]: string[]): boolean =>
    field === undefined ||
    (schema.anyOf ?? schema.oneOf ?? [schema.items ?? []].flat()).some((one) =>
      has(one, [field, ...rest]),
    ) ||
    (field in (schema.properties ?? {}) && has(schema.properties[field], rest));
  const unknown = Object.entries(contracts).flatMap(([name, contract]) =>
    Object.values(contract.reach)
      .flatMap(({ names, only }) => Object.keys({ ...names, ...only }))
      .filter((field) => {
        const [part, ...path] = field.split(".");
        return !has(z.toJSONSchema(contract[part], { io: "input", unrepresentable: "any" }), path);
      })
      .map((field) => `${name} ${field}`),
  );
  expect(unknown).toEqual([]);
});

describe("refusals", () => {
  let before;

  beforeAll(async () => {
    for (const [name, { ready }] of Object.entries(EXPECTED)) {
      madeFor.set(name, await ready?.(world, "adminKey", world.things.ours));
    }
    before = await stored();
  });

  /** Returns the message. */
  async function refused(caller: CallerName, name: string, request: Request): Promise<string> {
    const { status, body } = await send(caller, name, request);
    // A route sees only the cookie that it is for, and an access token is for the MCP endpoint.
    const unseen = EXPECTED[name].who.includes("user") ? SESSIONS : ["user"];
    const code = ["anonymous", "accessToken", ...unseen].includes(caller)
      ? "401 unauthenticated"
      : "403 forbidden";
    expect(`${status} ${body.error?.code}`, `${caller} ${JSON.stringify(request)}`).toBe(code);
    return body.error.message;
  }

  async function refusedBeyond(caller: CallerName, name: string, ask, thing: string) {
    const { ours, theirs, absent } = world.things;
    const naming = (id: string): Request =>
      ask({ ...thingsOf(caller), [thing]: id }, madeFor.get(name), world);
    if (JSON.stringify(naming(theirs[thing])) === JSON.stringify(naming(absent[thing]))) return;
    // An owner reads a run that called their tool, and still may not act in it.
    const others = [theirs[thing], absent[thing], ...(thing === "liveRun" ? [ours.run] : [])];
    const messages = new Set<string>();
    for (const id of others) {
      messages.add((await refused(caller, name, naming(id))).replace(id, "it"));
    }
    expect([...messages], "what exists is refused like what does not").toHaveLength(1);
  }

  test.each(ROUTES)("%s refuses whom it is not for, and what is beyond reach", async (name) => {
    const { who, ask: asks, notForOwners = [] } = EXPECTED[name];
    await Promise.all(
      callers().map(async (caller) => {
        if (!who.includes(caller)) {
          return refused(caller, name, asks[0](thingsOf(caller), madeFor.get(name), world));
        }
        for (const request of OWNERS.includes(caller) ? notForOwners : [])
          await refused(caller, name, request);
        for (const thing of limitOf(caller)?.swaps ?? [])
          for (const ask of asks) await refusedBeyond(caller, name, ask, thing);
      }),
    );
  });

  test("none of that has changed anything", async () => {
    expect(await stored()).toEqual(before);
  });
});

test.each(ROUTES)("%s answers whom it is for, with nothing of another's", async (name) => {
  const { who, ask: asks, ready, cuts } = EXPECTED[name];
  const said = new Map<CallerName, string>();
  for (const caller of who) {
    for (const ask of asks) {
      const things = thingsOf(caller);
      const request = ask(things, await ready?.(world, caller, things), world);
      const { status, body } = await send(caller, name, request);
      expect(
        status,
        `${caller} ${JSON.stringify(body?.error ?? body?.brokenContract)}`,
      ).toBeLessThan(300);
      said.set(caller, (said.get(caller) ?? "") + JSON.stringify(body));
    }
    if (name === "changeOwnPassword") await world.callers[caller].signInAgain();
  }
  const markers = who.flatMap((caller) => {
    const { marker } = limitOf(caller) ?? {};
    if (marker) expect(marker.exec(said.get(caller))?.[0], `told to ${caller}`).toBeUndefined();
    return marker ?? [];
  });
  if (cuts) expect(markers.some((marker) => marker.test(said.get("adminKey")))).toBe(true);
});

test("nothing that a model may hold decides for the user that it stands for", async () => {
  await world.node.ctx.db.approval.updateMany({ data: { status: "pending" } });
  const path = `/api/v1/approvals/${world.things.ours.approval}`;
  const yes = { decision: "approve", user: { tenantId: "acme", userId: "ada" } };
  const statuses = [];
  for (const caller of ["runToken", "personalKey", "jwt", "tenantKey"])
    statuses.push((await world.callers[caller].send("POST", path, yes)).status);
  expect(statuses).toEqual([403, 403, 403, 200]);
});

test("another source's capture is not found under one's own", async () => {
  const { capture } = world.things.theirs;
  const statuses = [
    (await world.callers.admin.send("GET", `/api/v1/sources/rival/captures/${capture}`)).status,
    (await world.callers.owner.send("GET", `/api/v1/sources/ours/captures/${capture}`)).status,
  ];
  expect(statuses).toEqual([200, 404]);
});

test("the MCP endpoint takes no limited key and no session", async () => {
  const message = { jsonrpc: "2.0", id: 1, method: "tools/list" };
  const statuses = await Promise.all(
    ["tenantKey", "sourceKey", "owner", "user"].map(
      async (caller) => (await world.callers[caller].send("POST", "/api/mcp", message)).status,
    ),
  );
  expect(statuses).toEqual([403, 403, 401, 401]);
});
