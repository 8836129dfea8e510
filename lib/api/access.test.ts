import { readdirSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { browserAt } from "@/test/support/session";
import { ADMIN, startTestNode } from "@/test/support/test-node";
import { contracts } from "./contracts";

// Written out, and not read from the contracts, so that opening a route takes a change here too.
const PUBLIC = [
  "GET /api/health",
  "GET /api/openapi.json",
  "GET /api/config.schema.json",
  "GET /api/connections/client.json",
  "GET /.well-known/jwks.json",
];
/** These change nothing, or only the viewer's own password. */
const VIEWERS_MAY_SEND = [
  "PUT /api/v1/account/password",
  "POST /api/v1/agent-previews",
  "POST /api/v1/snapshots/preview",
  "POST /api/v1/policy-previews",
  "POST /api/v1/replays",
  "POST /api/v1/sources/{name}/drafting/estimate",
  "POST /api/v1/sources/{name}/drafting/export",
  "POST /api/v1/sources/{name}/drafts/replay",
  "POST /api/v1/tools/{id}/rank-previews",
  "POST /api/v1/tools/{id}/overlay-previews",
];
/** Each speaks another protocol, and has tests of its own. */
const WITHOUT_CONTRACT = [
  "/api/[...unknown]",
  "/api/auth/[...nextauth]",
  "/api/auth/user",
  "/api/auth/user/sign-out",
  "/api/mcp",
  ...["authorize", "register", "revoke", "token"].map((name) => `/api/oauth/${name}`),
  ...["start", "callback", "confirm", "done"].map((page) => `/api/connections/${page}`),
];

const routes = Object.values(contracts).map(({ method, path }) => `${method} ${path}`);
/** The user's own routes see no operator's cookie. */
const changing = routes.filter((route) => !/^GET | \/api\/v1\/me\//.test(route));

let node;
let viewer;
let admin;

beforeAll(async () => {
  node = await startTestNode();
  const login = { email: "viewer@example.com", password: "a long password" };
  await node.admin.ok("POST", "operators", { ...login, role: "viewer" });
  viewer = browserAt(node.url);
  admin = browserAt(node.url);
  await Promise.all([viewer.signIn(login), admin.signIn(ADMIN)]);
});

afterAll(() => node.stop());

/** The routes, of those given, that do not answer this browser with `status`. */
async function exceptions(browser, asked: string[], status: number, headers?: object) {
  const found = [];
  for (const route of asked) {
    const [method, path] = route.split(" ");
    const response = await browser.visit(path.replace(/\{\w+\}/g, "1"), {
      method,
      headers: headers ?? { origin: node.url },
    });
    await response.arrayBuffer();
    if (response.status !== status) found.push(route);
  }
  return found.sort();
}

test("an anonymous caller is refused every route but the public ones", async () => {
  expect(await exceptions(browserAt(node.url), routes, 401)).toEqual(PUBLIC.toSorted());
});

test("a viewer is refused every route that changes something", async () => {
  expect(await exceptions(viewer, changing, 403)).toEqual(VIEWERS_MAY_SEND.toSorted());
});

test("an admin's cookie is refused at every such route when another site sends it", async () => {
  expect(await admin.whoAmI()).toBe(ADMIN.email);
  expect(await exceptions(admin, changing, 403, { origin: "https://example.com" })).toEqual([]);
});

test("every handler has a contract, so these tests miss none", async () => {
  const files = readdirSync("app/api", { recursive: true, encoding: "utf8" });
  const undeclared = [];
  for (const file of files.filter((name) => name.endsWith("/route.ts"))) {
    const path = `/api/${file.slice(0, -"/route.ts".length)}`;
    if (WITHOUT_CONTRACT.includes(path)) continue;
    const exported = Object.keys(
      await import(/* @vite-ignore */ `${process.cwd()}/app/api/${file}`),
    );
    const served = exported
      .filter((name) => /^[A-Z]+$/.test(name))
      .map((method) => `${method} ${path.replace(/\[(\w+)\]/g, "{$1}")}`);
    undeclared.push(...served.filter((route) => !routes.includes(route)));
  }
  expect(undeclared).toEqual([]);
});
