// A throwaway Gitea on loopback, with accounts that each own one private repository.
import { chownSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import which from "which";
import { type Child, type ChildOptions, runChild, startChild } from "@/lib/platform/embedded/child";
import { condaBin, isRoot } from "@/lib/platform/embedded/install";
import { freePort } from "@/lib/platform/embedded/supervise";
import type { OAuthSettings } from "@/lib/sources/connections/config";
import { send } from "../speed/http";

export interface Account {
  login: string;
  password: string;
  /** A personal access token. */
  token: string;
  /** Private, and by default named after its server so that no two are alike. */
  repository: string;
}

export interface Gitea {
  url: string;
  apiUrl: string;
  /** Its own API, as the holder of `token`. With a body it is a POST. */
  ask<Reply>(token: string, route: string, body?: object): Promise<Reply>;
  addAccount(login: string, repository?: string): Promise<Account>;
  registerApplication(owner: Account, redirectUri: string): Promise<OAuthSettings>;
  /** How many requests its own access log shows under this path. */
  requestsTo(prefix: string): Promise<number>;
  start(): Promise<void>;
  stop(): Promise<void>;
  remove(): Promise<void>;
}

export const TOKEN_SECONDS = 10;

const PACKAGE = "gitea=1.25";
const NOBODY = { uid: 65_534, gid: 65_534 };
const START_LIMIT_MS = 120_000;

export async function findGitea(): Promise<string> {
  const onPath = which.sync("gitea", { nothrow: true });
  if (onPath) return onPath;
  const bin = await condaBin(PACKAGE, console.error);
  if (!bin) throw new Error("Put gitea on PATH, or micromamba, mamba or conda to install it with.");
  return path.join(bin, "gitea");
}

function settings(folder: string, port: number): string {
  return `WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = ${folder}/gitea.db
[indexer]
; The default one finds a new issue only some time later.
ISSUE_INDEXER_TYPE = db
[security]
INSTALL_LOCK = true
[session]
; Cookies do not tell ports apart.
COOKIE_NAME = gitea_${port}
[oauth2]
ACCESS_TOKEN_EXPIRATION_TIME = ${TOKEN_SECONDS}
INVALIDATE_REFRESH_TOKENS = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
ROOT_PATH = ${folder}
logger.access.MODE = requests
[log.requests]
MODE = file
LEVEL = Info
FILE_NAME = requests.log
`;
}

async function untilReady(child: Child, url: string): Promise<void> {
  const deadline = Date.now() + START_LIMIT_MS;
  while (!(await send({ method: "GET", url: `${url}/api/healthz` }).catch(() => false))) {
    if (!child.isAlive() || Date.now() > deadline)
      throw new Error(`Gitea did not start.\n${child.output()}`);
    await sleep(100);
  }
}

export async function startGitea(program: string, name: string): Promise<Gitea> {
  const folder = mkdtempSync(path.join(os.tmpdir(), "toolcrib-gitea-"));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const apiUrl = `${url}/api/v1`;
  const config = path.join(folder, "app.ini");
  writeFileSync(config, settings(folder, port));
  // Gitea refuses to run as root.
  if (isRoot()) for (const own of [folder, config]) chownSync(own, NOBODY.uid, NOBODY.gid);
  const options: ChildOptions = {
    ...(isRoot() && NOBODY),
    cwd: folder,
    env: {
      HOME: folder,
      USER: isRoot() ? "nobody" : os.userInfo().username,
      // conda-forge puts a git beside it.
      PATH: [path.dirname(program), process.env.PATH].join(path.delimiter),
    },
  };
  const run = (...args: string[]): Promise<string> =>
    runChild(program, ["--config", config, ...args], options);

  function ask<Reply>(token: string, route: string, body?: object): Promise<Reply> {
    const headers = { authorization: `token ${token}`, "content-type": "application/json" };
    const method = body ? "POST" : "GET";
    return send({ method, url: apiUrl + route, headers, body: JSON.stringify(body) });
  }

  let child: Child | undefined;
  let marks = 0;
  const gitea: Gitea = {
    url,
    apiUrl,
    ask,
    async addAccount(login, repository = `private-on-${name}`) {
      const password = `password-of-${login}`;
      const created = await run(
        ...["admin", "user", "create", "--username", login, "--password", password],
        ...["--email", `${login}@example.test`, "--must-change-password=false"],
        ...["--access-token", "--access-token-scopes", "all"],
      );
      const token = /\b[0-9a-f]{40}\b/.exec(created)?.[0];
      if (!token) throw new Error(`Gitea made no token: ${created}`);
      await ask(token, "/user/repos", { name: repository, private: true });
      return { login, password, token, repository };
    },
    async registerApplication({ token }, redirectUri) {
      const application = await ask<{ client_id: string; client_secret: string }>(
        token,
        "/user/applications/oauth2",
        { name: "Toolcrib", redirect_uris: [redirectUri], confidential_client: true },
      );
      return {
        authorizationUrl: `${url}/login/oauth/authorize`,
        tokenUrl: `${url}/login/oauth/access_token`,
        clientId: application.client_id,
        clientSecret: application.client_secret,
        scopes: ["read:user", "read:repository"],
      };
    },
    async requestsTo(prefix) {
      // The log is written a little late, so a request of our own marks how far it has come.
      const mark = `/api/healthz?mark=${++marks}.`;
      await send({ method: "GET", url: url + mark });
      for (let tries = 0; tries < 200; tries++) {
        const log = readFileSync(path.join(folder, "requests.log"), "utf8");
        if (log.includes(mark)) return log.split(` ${prefix}`).length - 1;
        await sleep(50);
      }
      throw new Error("Gitea is not writing its access log.");
    },
    async start() {
      child = startChild(program, ["--config", config, "web"], options);
      await untilReady(child, url);
    },
    stop: async () => child?.stop(),
    async remove() {
      await gitea.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
  try {
    await run("migrate");
    await gitea.start();
    return gitea;
  } catch (error) {
    await gitea.remove();
    throw error;
  }
}
