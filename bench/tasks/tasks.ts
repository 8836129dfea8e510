// The tasks, in the order in which they are done. Each ends by asking Gitea itself whether it was.
import assert from "node:assert/strict";
import type { Use } from "./model";
import { base64, REPOSITORY, ROUTE } from "./seed";
import { STEPS } from "./steps";

export interface Task {
  name: string;
  request: string;
  /** `truth` reads Gitea's API directly, and is used only to check. */
  perform(use: Use, truth: <Reply>(route: string) => Promise<Reply>): Promise<void>;
}

type Named = { name: string };
type Titled = { number: number; title: string };
type Listed = Titled & { labels: string[] };
type Issue = Titled & { state: string; labels: Named[]; assignees: { login: string }[] | null };
type Comment = { body: string; user: { login: string } };
type Changed = { filename: string; additions: number };

const OPEN = { ...REPOSITORY, state: "open", type: "issues" };

function found<Item>(items: Item[], fits: (item: Item) => boolean): Item {
  return items.find(fits) ?? assert.fail("What the task needs was not in the result.");
}

export const TASKS: Task[] = [
  {
    name: "List 50 repositories",
    request: "What are the names of my repositories?",
    async perform(use, truth) {
      const names = await use<string[]>(STEPS.myRepositories, { limit: 50 });
      const real = await truth<Named[]>("/user/repos?limit=50");
      assert.equal(names.length, 50);
      assert.deepEqual(
        names,
        real.map(({ name }) => name),
      );
    },
  },
  {
    name: "Find a repository, open an issue",
    request: "Report that reminders are sent twice, in the repository of the invoice jobs.",
    async perform(use, truth) {
      type Hit = Named & { owner: string; description: string };
      const hits = await use<Hit[]>(STEPS.findRepositories, { q: "invoice" });
      const { owner, name } = found(hits, ({ description }) => description.includes("jobs"));
      const body = { title: "Reminders are sent twice" };
      const { number } = await use<Titled>(STEPS.openIssue, { owner, repo: name, body });
      const real = await truth<Issue>(`/repos/${REPOSITORY.owner}/invoice-worker/issues/${number}`);
      assert.equal(real.title, body.title);
    },
  },
  {
    name: "Label 3 of 40 issues",
    request: "Give the open issues of maintainer/webapp that have no label the one for triage.",
    async perform(use, truth) {
      const issues = await use<Listed[]>(STEPS.issues, { ...OPEN, limit: 50 });
      const labels = await use<(Named & { id: number })[]>(STEPS.labels, REPOSITORY);
      const { id } = found(labels, ({ name }) => name.includes("triage"));
      for (const { number } of issues.filter((issue) => issue.labels.length === 0)) {
        await use(STEPS.addLabel, { ...REPOSITORY, index: number, body: { labels: [id] } });
      }
      const real = await truth<Issue[]>(`${ROUTE}/issues?labels=needs-triage`);
      assert.deepEqual(
        real.map(({ number }) => number).sort((a, b) => a - b),
        [6, 19, 32],
      );
    },
  },
  {
    name: "Comment on and close 3 issues",
    request: "Close the stale issues of maintainer/webapp, and say why in each.",
    async perform(use, truth) {
      const body = "Closing this, as nothing has happened for 90 days.";
      for (const { number } of await use<Listed[]>(STEPS.issues, { ...OPEN, labels: "stale" })) {
        const issue = { ...REPOSITORY, index: number };
        await use(STEPS.comment, { ...issue, body: { body } });
        await use(STEPS.closeIssue, { ...issue, body: { state: "closed" } });
      }
      const closed = await truth<Issue[]>(`${ROUTE}/issues?state=closed`);
      assert.deepEqual(
        closed.map(({ number }) => number).sort((a, b) => a - b),
        [3, 16, 29],
      );
      for (const { number } of closed) {
        const comments = await truth<Comment[]>(`${ROUTE}/issues/${number}/comments`);
        assert.equal(comments.at(-1)?.body, body);
      }
    },
  },
  {
    name: "Read a discussion",
    request: "What was said about the checkout page that hangs, in maintainer/webapp?",
    async perform(use, truth) {
      const issues = await use<Listed[]>(STEPS.issues, { ...OPEN, q: "checkout" });
      const { number } = found(issues, ({ title }) => title.includes("hangs"));
      const said = await use(STEPS.comments, { ...REPOSITORY, index: number });
      const real = await truth<Comment[]>(`${ROUTE}/issues/34/comments`);
      assert.equal(real.length, 6);
      assert.deepEqual(
        said,
        real.map(({ user, body }) => ({ author: user.login, body })),
      );
    },
  },
  {
    name: "Assign an issue to myself",
    request: "Assign issue 12 of maintainer/webapp to me.",
    async perform(use, truth) {
      const { login } = await use<{ login: string }>(STEPS.whoAmI, {});
      await use(STEPS.assignIssue, { ...REPOSITORY, index: 12, body: { assignees: [login] } });
      const { assignees } = await truth<Issue>(`${ROUTE}/issues/12`);
      assert.deepEqual(
        assignees?.map((one) => one.login),
        [REPOSITORY.owner],
      );
    },
  },
  {
    name: "Find a file and read all of it",
    request: "What are the rules for contributing to maintainer/webapp?",
    async perform(use, truth) {
      const paths = await use<string[]>(STEPS.rootFolder, REPOSITORY);
      const filepath = found(paths, (path) => /contributing/i.test(path));
      const text = await use<string>(STEPS.readFile, { ...REPOSITORY, filepath });
      const real = await truth<{ content: string }>(`${ROUTE}/contents/CONTRIBUTING.md`);
      assert.equal(base64(text), real.content);
    },
  },
  {
    name: "See what a pull request changes",
    request:
      "Which files does the pull request about the search page change, in maintainer/webapp?",
    async perform(use, truth) {
      const pulls = await use<Titled[]>(STEPS.pulls, { ...REPOSITORY, state: "open" });
      const { number } = found(pulls, ({ title }) => title.includes("search"));
      const files = await use(STEPS.pullFiles, { ...REPOSITORY, index: number });
      const real = await truth<Changed[]>(`${ROUTE}/pulls/43/files`);
      assert.equal(real.length, 3);
      assert.deepEqual(
        files,
        real.map(({ filename, additions }) => ({ filename, additions })),
      );
    },
  },
  {
    name: "Branch, file and pull request",
    request: "Propose a SECURITY.md for maintainer/webapp that asks for private reports.",
    async perform(use, truth) {
      const [title, content] = ["Add a security policy", base64("Report weaknesses in private.\n")];
      const { name: branch } = await use<Named>(STEPS.createBranch, {
        ...REPOSITORY,
        body: { new_branch_name: "security-policy" },
      });
      const file = { filepath: "SECURITY.md", body: { branch, content, message: title } };
      await use(STEPS.createFile, { ...REPOSITORY, ...file });
      const body = { title, head: branch, base: "main" };
      const { number } = await use<Titled>(STEPS.openPull, { ...REPOSITORY, body });
      const { head } = await truth<{ head: { ref: string } }>(`${ROUTE}/pulls/${number}`);
      const real = await truth<{ content: string }>(
        `${ROUTE}/contents/SECURITY.md?ref=${head.ref}`,
      );
      assert.deepEqual([head.ref, real.content], ["security-policy", content]);
    },
  },
  {
    name: "Release notes from 10 commits",
    request: "Release v1.2.0 of maintainer/webapp, with its last ten commits as the notes.",
    async perform(use, truth) {
      const messages = await use<string[]>(STEPS.commits, { ...REPOSITORY, limit: 10 });
      const body = { tag_name: "v1.2.0", body: messages.map((one) => one.trim()).join("\n") };
      await use(STEPS.release, { ...REPOSITORY, body });
      const commits = await truth<{ commit: { message: string } }[]>(`${ROUTE}/commits?limit=10`);
      const real = await truth<{ body: string }>(`${ROUTE}/releases/tags/v1.2.0`);
      assert.deepEqual(
        real.body.split("\n"),
        commits.map(({ commit }) => commit.message.trim()),
      );
    },
  },
];
