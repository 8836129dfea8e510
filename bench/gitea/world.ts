// Two Giteas, two nodes over one database, a product and a browser, joined by one source.
import { randomUUID } from "node:crypto";
import type { Browser, Page } from "@playwright/test";
import type { Owner } from "@/lib/catalog/connection-standing";
import { runningPostgresUrl } from "@/lib/platform/embedded/postgres";
import type { OAuthSettings } from "@/lib/sources/connections/config";
import { apiAt } from "@/test/support/api";
import { type RealNode, startRealNode } from "@/test/support/real-node";
import { launchBrowser } from "./browsing";
import { startProduct } from "./product";
import { type Account, findGitea, type Gitea, startGitea } from "./server";

export const SOURCE = "gitea";

export interface Site extends Gitea {
  oauth: OAuthSettings;
}

/** A user of the product, with their account at a Gitea and a browser of their own. */
export interface Person {
  principal: Owner;
  site: Site;
  account: Account;
  page: Page;
}

export interface World {
  nodes: [RealNode, RealNode];
  /** The API as the product's service key. */
  service: RealNode["admin"];
  browser: Browser;
  /** The source's own address, and a tenant's. */
  sites: [Site, Site];
  addPerson(tenantId: string, userId: string, site: Site): Promise<Person>;
}

export type Defer = (cleanUp: () => unknown) => void;

export async function startNodes(
  defer: Defer,
  env: Record<string, string> = {},
): Promise<[RealNode, RealNode]> {
  const TOOLCRIB_SECRET = randomUUID();
  const first = await startRealNode({ TOOLCRIB_SECRET, ...env });
  defer(first.remove);
  const second = await startRealNode({
    TOOLCRIB_SECRET,
    DATABASE_URL: runningPostgresUrl(first.dataDir),
    TOOLCRIB_PUBLIC_URL: first.url,
    ...env,
  });
  defer(second.remove);
  return [first, second];
}

export async function startWorld(defer: Defer): Promise<World> {
  const program = await findGitea();
  const nodes = await startNodes(defer);
  const [{ admin, url }] = nodes;

  async function startSite(name: string): Promise<[Site, Account]> {
    const gitea = await startGitea(program, name);
    defer(gitea.remove);
    const owner = await gitea.addAccount("owner");
    const oauth = await gitea.registerApplication(owner, `${url}/api/connections/callback`);
    return [{ ...gitea, oauth }, owner];
  }
  const [first, owner] = await startSite("first");
  const [second] = await startSite("second");

  const { key } = await admin.ok("POST", "keys", { kind: "service", name: "product" });
  const product = await startProduct(url, key);
  defer(product.close);
  await admin.addSource(SOURCE, {
    type: "openapi",
    specUrl: `${first.url}/swagger.v1.json`,
    baseUrl: first.apiUrl,
    // It works, so a call that carried it would be answered as the wrong person.
    headers: { authorization: `token ${owner.token}` },
    connections: {
      per: "user",
      baseUrls: [second.apiUrl],
      oauth: first.oauth,
      confirmUrl: product.confirmUrl,
    },
  });

  const browser = await launchBrowser();
  defer(() => browser.close());
  return {
    ...{ nodes, browser, service: apiAt(url, key), sites: [first, second] },
    async addPerson(tenantId, userId, site) {
      const principal = { tenantId, userId };
      const context = await browser.newContext({ locale: "en-US" });
      await context.addCookies([product.signIn(principal)]);
      const account = await site.addAccount(userId);
      return { principal, site, account, page: await context.newPage() };
    },
  };
}
