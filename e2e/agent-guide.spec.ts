// Runs every program that the README and the guides agents.md, context.md and saas.md print.
import { setTimeout as sleep } from "node:timers/promises";
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { ordersSource, startHttpBackend } from "../test/support/http-backend";
import type { Step } from "../test/support/scripted-model";
import { expect, unique } from "./fixtures";
import { snippet, TSX, test } from "./guide-shell";

const USER = { tenantId: "acme", userId: "support-1" };
const EVERYONE = { access: { everyone: true } };
const QUESTION = "What was cus_101 last refunded?";
const SEARCH = { search: "show the last refund" };
const LIST_REFUNDS = { call: "billing__refunds_list", args: { customerId: "cus_101" } };
const TWO_MISTAKES = [
  { call: "billing.refunds_get", args: {} },
  { call: "billing.no_such_tool", args: {} },
];
/** Only the back office's answer holds a refund's id. */
const A_REFUND = /\bre_\d+/;

test("the README's agent reads a refund", async ({ shell }) => {
  expect(await shell.run(shell.tsx(snippet("README", "An agent in five lines")))).toMatch(A_REFUND);
});

test.describe("agents.md", () => {
  test("the curl commands search and call", async ({ shell }) => {
    const printed = await shell.run(["sh", "-ec", snippet("agents", "Use plain HTTP")]);
    const [found, called] = printed.trim().split("\n");
    expect(JSON.parse(found).tools[0].id).toBe("billing.refunds_list");
    expect(called).toMatch(A_REFUND);
  });

  for (const heading of ["Vercel AI SDK", "Anthropic", "OpenAI"]) {
    test(`the program under "${heading}" reads a refund`, async ({ shell }) => {
      const model = await shell.model([SEARCH, LIST_REFUNDS]);
      expect(await shell.run(shell.tsx(snippet("agents", heading)), model)).toMatch(A_REFUND);
    });
  }

  test("both example agents read a refund", async ({ shell }) => {
    const model = await shell.model([SEARCH, LIST_REFUNDS]);
    const printed = await Promise.all([
      shell.run([...TSX, "examples/agents/billing-agent.ts", QUESTION], model),
      shell.run(["python3", "examples/agents/billing_agent.py", QUESTION], model),
    ]);
    for (const text of printed) expect(text).toMatch(A_REFUND);
  });

  // One test, so that pydantic-ai's slow import passes while openai-agents waits for its call.
  test("the Python frameworks outlast two errors, and a slow call", async ({
    shell,
    python,
    api,
  }) => {
    const name = unique("slow");
    const backend = await startHttpBackend();
    // Just past the five seconds that openai-agents waits by default.
    backend.answer = () => sleep(5200, { order: "ord_slow" });
    await api("PUT", `/api/v1/sources/${name}`, ordersSource(backend.url, EVERYONE));
    await api("POST", `/api/v1/sources/${name}/sync?wait=true`);

    /** The model searches, errs twice and makes the `last` call. Gives what the program printed. */
    async function converse(code: string, last: Step) {
      const request = { principal: USER, limits: { result_tokens: 1000 } };
      const { token } = await api("POST", "/api/v1/runs", request);
      const { env, requests } = await shell.model([SEARCH, ...TWO_MISTAKES, last]);
      const printed = await shell.run([python, "-c", code], { env: { ...env, RUN_TOKEN: token } });
      expect(JSON.stringify(requests)).toMatch(/invalid_arguments.*tool_not_found/);
      return printed;
    }

    try {
      const pydantic = snippet("agents", "pydantic-ai");
      // In the same process, to import it once. The toolset is then as if the guide had no setting.
      const thenByDefault = `
plain = MCPToolset(os.environ["TOOLCRIB_URL"] + "/api/mcp", auth=os.environ["RUN_TOKEN"])
try:
    Agent(agent.model, toolsets=[plain]).run_sync("And now?")
except Exception as error:
    print(error)`;
      const [slow, refund] = await Promise.all([
        converse(snippet("agents", "openai-agents"), { call: `${name}.getOrder`, args: {} }),
        converse(pydantic + thenByDefault, LIST_REFUNDS),
      ]);
      expect(slow).toContain("ord_slow");
      expect(refund).toMatch(A_REFUND);
      expect(refund).toContain("Tool 'execute_tool' exceeded max retries count of 1");
    } finally {
      await api("DELETE", `/api/v1/sources/${name}`);
      await backend.close();
    }
  });
});

test.describe("context.md", () => {
  test("the program reads part of a shortened result", async ({ shell }) => {
    const printed = await shell.run(shell.tsx(snippet("context", "Spend fewer tokens")));
    expect(JSON.parse(printed)).toContainEqual(expect.stringMatching(/^inv_/));
  });

  test("the overlay is saved", async ({ shell, api }) => {
    const path = "/api/v1/tools/billing.invoices_create";
    const { overlay } = await api("GET", path);
    const saved = await shell.run(["sh", "-ec", snippet("context", "Trim a tool with an overlay")]);
    await api("PATCH", path, { overlay });
    expect(JSON.parse(saved).overlay).toMatchObject({ pinned: { "/body/dueInDays": "30" } });
  });
});

test.describe("saas.md", () => {
  test("a run reads a refund, a user confirms, and a link is shown", async ({ shell }) => {
    const run = (heading: string, input?: string) =>
      shell.run(shell.tsx(snippet("saas", heading)), { input });
    const [started, confirmed, unconnected] = await Promise.all([
      run("Start a run"),
      run("Let users confirm their own calls", "y\n"),
      run("Ask users to connect an account"),
    ]);
    expect(started).toMatch(A_REFUND);
    expect(confirmed).toMatch(/^support\.send_message \{.*"Refund".*\}\? ok$/m);
    expect(unconnected).toMatch(/^Connect to calendar at http\S+\nconnection_required$/m);
  });

  /** Each makes a backend of the guide's function, which answers with the tenant or a 401. */
  const SERVE_TYPESCRIPT = `
import { serve } from "@hono/node-server";
const fetch = (request: Request) =>
  tenantOf(request).then((tenant) => Response.json({ tenant }), () => new Response(null, { status: 401 }));
serve({ fetch, hostname: "127.0.0.1", port: 0 }, ({ port }) => console.log(String(port)));`;
  const SERVE_PYTHON = `
import http.server, json
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        try:
            status, body = 200, {"tenant": tenant_of(self.headers)}
        except jwt.PyJWTError:
            status, body = 401, {}
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())
    def log_message(self, *args):
        pass
server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
print(server.server_port, flush=True)
server.serve_forever()`;

  const verifying = test.extend<{ backends: (env?: Record<string, string>) => Promise<string[]> }>({
    backends: ({ shell, python }, use) =>
      use((env) =>
        Promise.all([
          shell.serve(shell.tsx(snippet("saas", "In TypeScript") + SERVE_TYPESCRIPT), env),
          shell.serve([python, "-c", snippet("saas", "In Python") + SERVE_PYTHON], env),
        ]),
      ),
  });

  verifying(
    "both backends take a real call, but not another source's",
    async ({ backends, api }) => {
      async function callThrough(source: string, url: string) {
        await api("PUT", `/api/v1/sources/${source}`, ordersSource(url, EVERYONE));
        await api("POST", `/api/v1/sources/${source}/sync?wait=true`);
        const run = await api("POST", "/api/v1/runs", { principal: USER });
        const call = { tool: `${source}.getOrder` };
        return api("POST", `/api/v1/runs/${run.id}/calls`, call, run.token).finally(() =>
          api("DELETE", `/api/v1/sources/${source}`),
        );
      }
      for (const url of await backends()) {
        expect((await callThrough("crm", url)).result.structuredContent).toEqual({
          tenant: "acme",
        });
        expect((await callThrough(unique("other"), url)).http.status).toBe(401);
      }
    },
  );

  // The demo's key signs only good contexts, so these backends trust a key of the test's.
  verifying("both backends refuse a forged, stale or foreign context", async ({ backends }) => {
    const [ours, another] = [await generateKeyPair("ES256"), await generateKeyPair("ES256")];
    const issuer = await startHttpBackend();
    const keys = [{ ...(await exportJWK(ours.publicKey)), kid: "k", alg: "ES256", use: "sig" }];
    issuer.answer = () => ({ keys });
    const now = Math.floor(Date.now() / 1000);
    const claims = {
      iss: issuer.url,
      aud: "crm",
      sub: "u",
      tenant: "t",
      tool: "crm.a",
      exp: now + 600,
    };
    const sign = (changes = {}, key: CryptoKey | Uint8Array = ours.privateKey, alg = "ES256") =>
      new SignJWT({ ...claims, ...changes }).setProtectedHeader({ alg, kid: "k" }).sign(key);
    const refused = {
      missing: "",
      forged: await sign({}, another.privateKey),
      unsigned: new UnsecuredJWT(claims).encode(),
      "signed with the public key": await sign({}, Buffer.from(JSON.stringify(keys[0])), "HS256"),
      expired: await sign({ exp: now - 30 }),
      endless: await sign({ exp: undefined }),
      "for another source": await sign({ aud: "billing" }),
      "from another issuer": await sign({ iss: "https://staging.example.com" }),
    };
    try {
      for (const url of await backends({ TOOLCRIB_URL: issuer.url })) {
        const statusOf = async (token: string) =>
          (await fetch(url, { headers: token ? { "Toolcrib-Context": token } : {} })).status;
        expect(await statusOf(await sign())).toBe(200);
        for (const [kind, token] of Object.entries(refused)) {
          expect(await statusOf(token), kind).toBe(401);
        }
      }
    } finally {
      await issuer.close();
    }
  });
});
