import { afterAll, beforeAll, expect, test } from "vitest";
import { outcomeOf } from "@/test/support/api";
import { addConnectedSource, connect } from "@/test/support/connected-source";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { startTestNode } from "@/test/support/test-node";

const PUSHED = { headers: { authorization: "Bearer the-users" } };

let node;
let home;
let elsewhere;
let owner;

beforeAll(async () => {
  [node, home, elsewhere] = [
    await startTestNode(),
    await startHttpBackend(),
    await startHttpBackend(),
  ];
  const sources = ["shared", "moved", "addressed", "by-spec"];
  owner = node.as(
    (await node.admin.ok("POST", "keys", { kind: "admin", name: "Team", sources })).key,
  );
});
afterAll(() => node.stop().then(home.close).then(elsewhere.close));

async function addConnected(name, config) {
  const connections = { per: "user", baseUrls: [elsewhere.url] };
  await node.admin.addSource(name, { ...config, connections });
  await node.admin.ok("PUT", `sources/${name}/connections/tenant-a/user-1`, PUSHED);
}

function namedBySpec(url) {
  const { spec } = ordersSource(url);
  return { type: "openapi", spec: { ...spec, servers: [{ url }] } };
}

test("an owner who moves a source takes neither its credentials nor its users' along", async () => {
  await node.admin.addSource("shared", ordersSource(home.url, PUSHED));
  const move = { baseUrl: elsewhere.url };
  expect(outcomeOf(await owner.send("PATCH", "sources/shared", move))).toBe("400 invalid_request");

  await addConnected("moved", ordersSource(home.url));
  await owner.ok("PATCH", "sources/moved", move);
  await owner.sync("moved");
  const run = await node.admin.startRun();
  expect(outcomeOf(await run.call("moved.getOrder"))).toBe("409 connection_required");
  expect(JSON.stringify(elsewhere.requests)).not.toContain("the-users");
});

test("an owner gives a tenant an address only while its users have no credentials", async () => {
  await addConnected("addressed", ordersSource(home.url));
  const address = (api, tenant) =>
    api.send("PUT", `sources/addressed/connections/${tenant}`, { baseUrl: elsewhere.url });
  expect(outcomeOf(await address(owner, "tenant-a"))).toBe("403 forbidden");
  expect((await address(owner, "tenant-b")).status).toBe(200);
  expect((await address(node.admin, "tenant-a")).status).toBe(200);
  expect((await address(owner, "tenant-a")).status).toBe(200);
});

test("an owner cannot move a source whose spec names the server, while it has connections", async () => {
  await addConnected("by-spec", namedBySpec(home.url));
  const moves = [
    ["PATCH", { spec: namedBySpec(elsewhere.url).spec }],
    ["PATCH", { baseUrl: elsewhere.url }],
    ["PUT", namedBySpec(elsewhere.url)],
  ];
  for (const [method, body] of moves)
    expect(outcomeOf(await owner.send(method, "sources/by-spec", body))).toBe("403 forbidden");
  await owner.ok("PATCH", "sources/by-spec", { timeoutMs: 5000 });
  await owner.ok("DELETE", "sources/by-spec/connections/tenant-a/user-1");
  await owner.ok("PATCH", "sources/by-spec", { baseUrl: elsewhere.url });
});

test("an owner cannot have users' grants revoked at another server, which would be sent them", async () => {
  const { name, provider, config } = await addConnectedSource(node.admin);
  const { key } = await node.admin.ok("POST", "keys", { kind: "admin", name, sources: [name] });
  const save = (oauth) =>
    node.as(key).send("PATCH", `sources/${name}`, {
      connections: { ...config.connections, oauth: { ...provider.settings, ...oauth } },
    });
  await connect(node.admin, name);
  const revocationUrl = `${elsewhere.url}/revoke`;
  expect((await save({ revocationUrl })).body.error?.details).toEqual({
    field: "connections.oauth.revocationUrl",
  });
  // Nor in two steps, by way of a provider that is all at the other server.
  expect((await save({ revocationUrl, tokenUrl: `${elsewhere.url}/token` })).status).toBe(200);
  expect(outcomeOf(await save({ revocationUrl }))).toBe("403 forbidden");
  expect((await save({ revocationUrl: `${provider.url}/revoke-2` })).status).toBe(200);
});
