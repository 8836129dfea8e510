// An employee's first day, once with each official client, and once with one that cannot ask.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { WHO_AM_I } from "./agent";
import { authorize, signInToGitea } from "./browsing";
import { ACCESS_TOKEN_SECONDS, type Company, TENANT } from "./company";
import { type ClientKind, type Desktop, type Question, startDesktop } from "./desktop";
import { type Defer, SOURCE } from "./world";

type Steps = Record<string, () => Promise<void>>;

/** As much of a result as the steps read. */
interface Said {
  login?: string;
  approvalUrl?: string;
  error?: { code: string; details: { connectUrl: string } };
}

const DELETE = `${SOURCE}.repoDelete`;

async function dayOf(
  { mcpUrl, nodes, balancer, provider, backend, browser }: Company,
  defer: Defer,
  { login, kind, canAsk }: { login: string; kind: ClientKind; canAsk: boolean },
): Promise<Steps> {
  const [{ admin }, second] = nodes;
  const employee = await provider.addAccount(login);
  const account = await backend.addAccount(login);
  const kept = await backend.ask<{ name: string }>(account.token, "/user/repos", { name: "kept" });
  const page = await (await browser.newContext({ locale: "en-US" })).newPage();
  const questions: Question[] = [];
  let desktop: Desktop;

  async function signIn(link: string): Promise<void> {
    await page.goto(link);
    await signInToGitea(page, employee);
    assert.match(await authorize(page, provider), /Desktop/);
    await page.getByRole("button", { name: "Allow" }).click();
    await page.getByText("Back in the client").waitFor();
  }

  async function connect(link: string): Promise<void> {
    await page.goto(link);
    await signInToGitea(page, account);
    await authorize(page, backend);
  }

  async function answer(question: Question): Promise<"accept" | "decline"> {
    questions.push(question);
    if (question.url) await connect(question.url);
    return question.message.includes(`"${kept.name}"`) ? "decline" : "accept";
  }

  const execute = (tool: string, args: object, select?: string): Promise<Said> =>
    desktop.call("execute_tool", { tool, arguments: args, select });
  const whoAmI = (): Promise<Said> => execute(WHO_AM_I, {}, "{login: login}");

  async function remove(repo: string, button: string): Promise<Said> {
    const first = await execute(DELETE, { owner: login, repo });
    if (canAsk) return first;
    await page.goto(first.approvalUrl ?? "");
    await page.getByText(repo).first().waitFor();
    await page.getByRole("button", { name: button, exact: true }).click();
    await page.getByText(/You (confirmed|declined) this call/).waitFor();
    return execute(DELETE, { owner: login, repo });
  }

  return {
    async "signs in with only the URL, and has not opened the console"() {
      balancer.nodes = nodes;
      desktop = await startDesktop(mcpUrl, kind, { signIn, answer: canAsk ? answer : undefined });
      defer(desktop.close);
      const { tools } = await desktop.client.listTools();
      assert.deepEqual(
        tools.map(({ name, annotations }) => [
          name,
          annotations?.readOnlyHint,
          annotations?.destructiveHint,
        ]),
        [
          ["search_tools", true, false],
          ["execute_tool", false, true],
          ["read_result", true, false],
        ],
      );
      const asOperator = await page.request.get(new URL("/api/v1/account", mcpUrl).href);
      assert.equal(asOperator.status(), 401);
    },

    async "connects their Gitea account"() {
      if (!canAsk) await connect((await whoAmI()).error?.details.connectUrl ?? "");
      assert.deepEqual(await whoAmI(), { login });
      assert.equal(questions.length, canAsk ? 1 : 0);
    },

    async "declines one delete and confirms another, which Gitea gets once"() {
      assert.equal((await remove(kept.name, "Decline")).error?.code, "approval_denied");
      assert.equal((await remove(account.repository, "Confirm")).error, undefined);
      const left = await backend.ask<{ name: string }[]>(account.token, "/user/repos");
      assert.deepEqual(
        left.map(({ name }) => name),
        [kept.name],
      );
      assert.equal(await backend.requestsTo(`/api/v1/repos/${login}/`), 1);
      if (canAsk) assert.match(questions.at(-1)?.message ?? "", /repoDelete.*private-on-backend/s);
    },

    async "refreshes their token on the second node"() {
      Object.assign(balancer, { nodes: [second], tokenRequests: [] });
      const before = desktop.kept.tokens?.refresh_token;
      await sleep(ACCESS_TOKEN_SECONDS * 1000);
      assert.deepEqual(await whoAmI(), { login });
      assert.deepEqual(balancer.tokenRequests, [second]);
      assert.notEqual(desktop.kept.tokens?.refresh_token, before);
    },

    async "is cut off there by a suspension on the first"() {
      await admin.ok("PUT", `tenants/${TENANT}/users/${login}`, { suspended: true });
      const before = await backend.requestsTo("/api/v1/");
      assert.equal((await whoAmI()).error?.code, "not_authorized");
      await assert.rejects(
        desktop.client.listTools(undefined, { cacheMode: "bypass" }),
        /suspended/,
      );
      await sleep(ACCESS_TOKEN_SECONDS * 1000);
      await assert.rejects(whoAmI(), /grant/i);
      assert.equal(await backend.requestsTo("/api/v1/"), before);
    },
  };
}

export async function signInStepsIn(company: Company, defer: Defer): Promise<Steps> {
  const clients: [ClientKind, boolean][] = [
    ["1.x", true],
    ["2.x", true],
    ["2.x at 2026-07-28", true],
    ["1.x", false],
  ];
  const steps: Steps = {};
  for (const [index, [kind, canAsk]] of clients.entries()) {
    const day = await dayOf(company, defer, { login: `user${index + 1}`, kind, canAsk });
    const who = `a user of ${kind}${canAsk ? "" : " without elicitation"}`;
    for (const [name, step] of Object.entries(day)) steps[`${who} ${name}`] = step;
  }
  return steps;
}
