// The throwaway Gitea of docs/tutorial.md. It lasts until Ctrl-C, and leaves nothing behind.
//   npm run gitea
import { rmSync, writeFileSync } from "node:fs";
import { findGitea, startGitea } from "@/bench/gitea/server";
import { runScoped } from "@/cli/launch/scope";

const VARIABLES_FILE = ".env.gitea";

await runScoped("server", async (defer) => {
  const gitea = await startGitea(await findGitea(), "tutorial");
  defer(gitea.remove);
  const first = await gitea.addAccount("dev-1", "website");
  const second = await gitea.addAccount("dev-2", "payroll");

  const variables = { GITEA_URL: gitea.url, DEV_1_TOKEN: first.token, DEV_2_TOKEN: second.token };
  const lines = Object.entries(variables).map(([name, value]) => `export ${name}=${value}\n`);
  writeFileSync(VARIABLES_FILE, lines.join(""), { mode: 0o600 });
  defer(() => rmSync(VARIABLES_FILE, { force: true }));

  for (const { login, password, repository } of [first, second]) {
    console.log(`${login} has the private repository ${repository}, and the password ${password}.`);
  }
  console.log(`Gitea is ready at ${gitea.url}. Its address and tokens are in ${VARIABLES_FILE}.`);
});
