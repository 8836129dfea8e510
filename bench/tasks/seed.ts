// A small team's Gitea: 50 repositories, one of them with a history, issues and pull requests.
import type { Gitea } from "../gitea/server";

export const REPOSITORY = { owner: "maintainer", repo: "webapp" };
export const ROUTE = `/repos/${REPOSITORY.owner}/${REPOSITORY.repo}`;

const AREAS = "login checkout search profile invoice upload report calendar".split(" ");
const PARTS = {
  api: "The HTTP API behind the # pages",
  worker: "Background jobs for the # pages",
  ui: "React components of the # pages",
  schema: "Tables and migrations of the # service",
  tests: "End-to-end tests of the # flow",
  deploy: "Helm chart and dashboards of the # service",
};
const FAULTS = [
  "is blank after a reload",
  "loses what was typed",
  "shows dates in the wrong time zone",
  "cannot be used with a keyboard",
  "hangs on a slow connection",
];
const CHANGES = ["Add", "Validate the input of", "Log the failures of"];
const REMARKS = [
  "I can reproduce this on staging, but only with the browser's cache turned off.",
  "The proxy's log shows the request being dropped after 30 seconds, and we never send it again.",
  "Could you attach a HAR file? I would like to see which request is the last to be answered.",
  "It is the second request that stalls. The first comes back in about 200 ms, as it should.",
  "That points at the session lookup, which takes a lock that the first request still holds.",
  "Agreed. Let us release the lock before we render, and add a test with two requests at once.",
];

function reportOf(area: string, fault: string): string {
  return `### What happened

The ${area} page ${fault}. It began after last week's deployment, and two customers have written in.

### Steps to reproduce

1. Sign in with an account that has more than one workspace.
2. Open the ${area} page from the sidebar.
3. Switch to another workspace and go back.

### Expected

The page works as it did in 1.1.0. Seen in Firefox 128 and Chrome 131, on macOS and Windows.`;
}

function moduleOf(area: string, step: number): string {
  return `import { request } from "../http";

export async function load${step}(id: string): Promise<unknown> {
  if (!id) throw new Error("The ${area} page needs an id.");
  return request(\`/api/${area}/\${id}\`, { retries: ${step} });
}
`;
}

function guideTo(area: string): string {
  return `## Changing the ${area} pages

The code is in \`src/${area}\`, and its tests are beside it. Run \`npm test -- ${area}\` before you push,
and start the ${area}-api service first if your change touches a request. A change to what is stored needs
a migration in ${area}-schema, which must be released a day before the code that relies on it.

Keep a pull request to one purpose, and say in its description how you checked it. Anything that a
customer can see needs a screenshot in both themes and a line in the changelog. Ask the owners of
${area}-ui for a review if you add a component, and never merge while the ${area}-tests pipeline is red.
`;
}

const FILES = {
  "CONTRIBUTING.md": `# Contributing\n\n${AREAS.map(guideTo).join("\n")}`,
  "CHANGELOG.md": "# Changelog\n\n## 1.1.0\n\n- Workspaces.\n",
  "package.json": '{ "name": "webapp", "private": true, "scripts": { "test": "vitest" } }\n',
  "tsconfig.json": '{ "compilerOptions": { "strict": true } }\n',
  Dockerfile: 'FROM node:22\nCOPY . .\nRUN npm ci\nCMD ["npm", "start"]\n',
  ".gitignore": "node_modules\ndist\n",
};

export function base64(text: string): string {
  return Buffer.from(text).toString("base64");
}

/** Fills an empty Gitea, and returns the token of the account that the tasks are done as. */
export async function seed(gitea: Gitea): Promise<string> {
  const { token } = await gitea.addAccount(REPOSITORY.owner);
  const reporter = await gitea.addAccount("reporter");
  const post = (route: string, body: object, as = token): Promise<{ id: number; number: number }> =>
    gitea.ask(as, ROUTE + route, body);
  const commit = (
    message: string,
    files: Record<string, string>,
    branch?: string,
  ): Promise<unknown> =>
    post("/contents", {
      message,
      new_branch: branch,
      files: Object.entries(files).map(([path, text]) => ({
        operation: "create",
        path,
        content: base64(text),
      })),
    });

  await gitea.ask(token, "/user/repos", {
    name: REPOSITORY.repo,
    description: "The web application that customers use",
    auto_init: true,
  });
  for (const area of AREAS) {
    for (const [part, about] of Object.entries(PARTS)) {
      const repository = { name: `${area}-${part}`, description: about.replace("#", area) };
      await gitea.ask(token, "/user/repos", { ...repository, private: true });
    }
  }

  await commit("Set up the project", FILES);
  for (const [step, change] of CHANGES.entries()) {
    for (const area of AREAS) {
      const files = { [`src/${area}/load${step}.ts`]: moduleOf(area, step) };
      await commit(`${change} the ${area} loader`, files);
    }
  }

  const labels: Record<string, number> = {};
  for (const name of ["bug", "enhancement", "question", "stale", "needs-triage", "wontfix"]) {
    labels[name] = (await post("/labels", { name, color: "#0366d6" })).id;
  }
  const reports = FAULTS.flatMap((fault) => AREAS.map((area) => ({ area, fault })));
  for (const [at, { area, fault }] of reports.entries()) {
    const issue = { title: `The ${area} page ${fault}`, body: reportOf(area, fault) };
    const { number } = await post("/issues", issue, reporter.token);
    // Of the 40, three have no label and three are stale.
    const names = at % 13 === 5 ? [] : at % 13 === 2 ? ["bug", "stale"] : ["bug"];
    await post(`/issues/${number}/labels`, { labels: names.map((name) => labels[name]) });
    for (const [turn, body] of REMARKS.slice(0, at % 8 === 1 ? undefined : at % 2).entries()) {
      await post(`/issues/${number}/comments`, { body }, turn % 2 ? reporter.token : token);
    }
  }

  for (const area of AREAS.slice(0, 5)) {
    const [title, head] = [`Cache the ${area} page's requests`, `cache-${area}`];
    const paths = ["cache.ts", "cache.test.ts", "keys.ts"].map((file) => `src/${area}/${file}`);
    await commit(title, Object.fromEntries(paths.map((path) => [path, moduleOf(area, 3)])), head);
    const body = `The ${area} page asks for the same data on every visit. This keeps it for a minute.`;
    await post("/pulls", { title, head, base: "main", body });
  }
  return token;
}
