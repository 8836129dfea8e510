import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { outcomeOf, PRINCIPAL } from "@/test/support/api";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { ADMIN_KEY, startTestNode } from "@/test/support/test-node";

let node;
let issuer;
let privateKey;

beforeAll(async () => {
  const pair = await generateKeyPair("ES256");
  privateKey = pair.privateKey;
  const keys = [await exportJWK(pair.publicKey)];
  issuer = await startHttpBackend();
  issuer.answer = ({ url }) => (url === "/keys" ? { keys } : { jwks_uri: `${issuer.url}/keys` });
  node = await startTestNode({
    TOOLCRIB_JWT_ISSUER: issuer.url,
    TOOLCRIB_JWT_AUDIENCE: "toolcrib",
    TOOLCRIB_JWT_CLAIMS: "tenantId=org.id,roles=groups",
  });
  await node.admin.addSource("orders", ordersSource(issuer.url));
});
afterAll(() => node.stop().then(issuer.close));

const newKey = (body) => node.admin.ok("POST", "keys", { name: "test", ...body });
const startWith = (key) => node.as(key).send("POST", "runs", { principal: PRINCIPAL });

describe("keys", () => {
  test("a run token opens only its own run", async () => {
    const [mine, other] = [await node.admin.startRun(), await node.admin.startRun()];
    const reply = await node
      .as(mine.token)
      .send("POST", `runs/${other.id}/search`, { query: "order" });
    expect(outcomeOf(reply)).toBe("403 forbidden");
  });

  test("a key ends at once when revoked or expired, and is never listed", async () => {
    const { id, key } = await newKey({ kind: "service" });
    expect((await startWith(key)).status).toBe(201);
    expect(JSON.stringify(await node.admin.ok("GET", "keys"))).not.toContain(key);
    await node.admin.ok("DELETE", `keys/${id}`);
    expect(outcomeOf(await startWith(key))).toBe("401 unauthenticated");
    const expired = await newKey({ kind: "service", expiresAt: "2020-01-01T00:00:00Z" });
    expect(outcomeOf(await startWith(expired.key))).toBe("401 unauthenticated");
  });

  test("a service key reads a trace without what the user typed", async () => {
    const run = await node.admin.startRun({}, { context: { note: "private words" } });
    await run.search("private words about an order");
    const service = node.as((await newKey({ kind: "service" })).key);
    expect(JSON.stringify(await service.ok("GET", `runs/${run.id}/trace`))).not.toContain(
      "private",
    );
    expect(JSON.stringify(await run.trace()).match(/private/g)).toHaveLength(2);
  });

  test("a principal can come from the issuer's JWT, for our audience only", async () => {
    const start = async (aud) => {
      const claims = {
        sub: "u9",
        org: { id: 42 },
        groups: ["lead"],
        scope: "a b",
        iss: issuer.url,
        aud,
      };
      const jwt = new SignJWT(claims).setProtectedHeader({ alg: "ES256" }).setExpirationTime("1m");
      return node.admin.send("POST", "runs", { principalToken: await jwt.sign(privateKey) });
    };
    const { run } = await node.admin.ok("GET", `runs/${(await start("toolcrib")).body.id}/trace`);
    expect(run.principal).toEqual({
      userId: "u9",
      tenantId: "42",
      roles: ["lead"],
      scopes: ["a", "b"],
    });
    expect(outcomeOf(await start("another-service"))).toBe("401 unauthenticated");
  });
});

describe("bad input", () => {
  const withContext = (json) => `{"principal":${JSON.stringify(PRINCIPAL)},"context":${json}}`;

  test.each([
    ["malformed JSON", '{"principal":', 400, "not valid JSON"],
    ["a list", "[]", 400, "must be an object"],
    ["a missing field", '{"principal":{"userId":"u"}}', 400, "principal.tenantId"],
    ["a misspelt field", withContext('{},"agnet":"a"'), 400, "agnet: is not a known field"],
    ["a NUL byte", withContext('{"a":"\\u0000"}'), 400, "context.a: holds a NUL"],
    ["a NUL byte in a name", withContext('{"\\u0000":1}'), 400, "holds a NUL"],
    ["half a surrogate pair", withContext('{"a":"\\ud800"}'), 400, "surrogate"],
    ["an endless number", withContext('{"a":1e999}'), 400, "too large"],
    ["deep nesting", withContext(`${"[".repeat(100_000)}${"]".repeat(100_000)}`), 400, "64 levels"],
    ["too many bytes", withContext(`"${"x".repeat(4 << 20)}"`), 413, "4 MiB"],
    ["an unknown agent", withContext('{},"agent":"nobody"'), 404, "nobody"],
  ])("%s is refused with its cause", async (_, body, status, cause) => {
    const headers = { authorization: `Bearer ${ADMIN_KEY}` };
    const response = await fetch(`${node.url}/api/v1/runs`, { method: "POST", headers, body });
    expect([response.status, (await response.json()).error.message]).toEqual([
      status,
      expect.stringContaining(cause),
    ]);
  });

  test.each([
    ["GET", "tools?source=%00", undefined, 400],
    ["GET", "tools?limit=201", undefined, 400],
    ["GET", "runs/a%00/trace", undefined, 400],
    ["GET", "no/such/route", undefined, 404],
    ["PATCH", "tools/orders.absent", { enabled: false }, 404],
    ["POST", "tools/orders.getOrder/versions/99999999999/revoke", { reason: "r" }, 400],
    ["PUT", "sources/a__b", { type: "mcp", url: "http://127.0.0.1:1" }, 400],
    ["PUT", "sources/local", { type: "mcp", command: "node" }, 400],
    ["PUT", "sources/local", { type: "functions", path: "." }, 400],
    ["PUT", "sources/local", { type: "openapi", specFile: "package.json" }, 400],
    ["PUT", "sources/local", { type: "openapi", spec: "just words" }, 422],
    ["PUT", "agents/a", { tools: ["x.y"], discoverable_tools: ["x.y"] }, 400],
    ["POST", "keys", { kind: "personal", name: "no principal" }, 400],
  ])("%s %s with %j", async (method, path, body, status) => {
    expect((await node.admin.send(method, path, body)).status).toBe(status);
  });

  test("null stands for a field left out of a search or a call, but not of a principal", async () => {
    const { id } = await node.admin.startRun();
    const search = { query: "get an order", limit: null, maxTokens: null, domain: null };
    expect((await node.admin.ok("POST", `runs/${id}/search`, search)).status).toBe("ok");
    const call = { tool: "orders.getOrder", version: null, idempotencyKey: null };
    expect((await node.admin.ok("POST", `runs/${id}/calls`, call)).status).toBe("ok");
    const principal = { ...PRINCIPAL, scopes: null };
    expect(outcomeOf(await node.admin.send("POST", "runs", { principal }))).toBe(
      "400 invalid_request",
    );
  });

  test("a bad condition is named with its field and position", async () => {
    const { body } = await node.admin.send("PATCH", "tools/orders.getOrder", {
      approval: "true && nope",
    });
    expect(body.error.details.problems).toMatchObject([{ field: "approval", position: 8 }]);
  });
});

test("a change and its audit row are stored together or not at all", async () => {
  await node.admin.patchTool("orders.getOrder", { card: { job: "First" } });
  const stale = { card: { job: "Second" }, enabled: false, cardRevision: 0 };
  expect(outcomeOf(await node.admin.send("PATCH", "tools/orders.getOrder", stale))).toBe(
    "409 conflict",
  );
  expect(
    await node.ctx.db.auditEntry.findMany({ where: { subject: "orders.getOrder" } }),
  ).toMatchObject([
    {
      actor: "key:TOOLCRIB_ADMIN_KEY",
      action: "tool.update",
      before: { card: null },
      after: { card: { job: "First" } },
    },
  ]);
});

test("a cursor walks a listing once", async () => {
  const first = await node.admin.ok("GET", "tools?source=orders&limit=1");
  const second = await node.admin.ok(
    "GET",
    `tools?source=orders&limit=1&cursor=${first.nextCursor}`,
  );
  expect([...first.items, ...second.items].map((tool) => tool.id)).toEqual([
    "orders.createOrder",
    "orders.getOrder",
  ]);
  expect([second.total, second.nextCursor]).toEqual([2, undefined]);
});
