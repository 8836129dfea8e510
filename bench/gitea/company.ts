// Two nodes behind one address. One Gitea is the company's OpenID provider, and another its backend.
import { request } from "node:http";
import { pipeline } from "node:stream";
import type { Browser } from "@playwright/test";
import type { RealNode } from "@/test/support/real-node";
import { launchBrowser } from "./browsing";
import { listenAt } from "./listen";
import { findGitea, type Gitea, startGitea } from "./server";
import { type Defer, type Site, SOURCE, startNodes } from "./world";

export const TENANT = "company";
export const ACCESS_TOKEN_SECONDS = 10;

export interface Company {
  /** All that a client is given. */
  mcpUrl: string;
  nodes: [RealNode, RealNode];
  /** Requests go to each of `nodes` in turn. `tokenRequests` lists the nodes that took those. */
  balancer: { nodes: RealNode[]; tokenRequests: RealNode[] };
  provider: Gitea;
  backend: Gitea;
  browser: Browser;
}

export async function startCompany(defer: Defer): Promise<Company> {
  const balancer: Company["balancer"] = { nodes: [], tokenRequests: [] };
  let turn = 0;
  const front = await listenAt((incoming, outgoing) => {
    const node = balancer.nodes[turn++ % balancer.nodes.length] as RealNode;
    const { url, method, headers } = incoming;
    if (url === "/api/oauth/token") balancer.tokenRequests.push(node);
    const passed = request(node.url + url, { method, headers }, (answer) => {
      outgoing.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
      pipeline(answer, outgoing, () => undefined);
    });
    incoming.pipe(passed).on("error", () => outgoing.destroy());
  });
  defer(front.close);

  const program = await findGitea();
  async function startSite(name: string, callback: string): Promise<Site> {
    const gitea = await startGitea(program, name);
    defer(gitea.remove);
    const owner = await gitea.addAccount("owner");
    return { ...gitea, oauth: await gitea.registerApplication(owner, front.url + callback) };
  }
  const provider = await startSite("provider", "/api/auth/callback/oidc");
  const backend = await startSite("backend", "/api/connections/callback");

  const discovery = await fetch(`${provider.url}/.well-known/openid-configuration`);
  const nodes = await startNodes(defer, {
    TOOLCRIB_PUBLIC_URL: front.url,
    TOOLCRIB_MCP_SIGN_IN: "true",
    TOOLCRIB_MCP_TOKEN_SECONDS: String(ACCESS_TOKEN_SECONDS),
    TOOLCRIB_OIDC_ISSUER: (await discovery.json()).issuer,
    TOOLCRIB_OIDC_CLIENT_ID: provider.oauth.clientId,
    TOOLCRIB_OIDC_CLIENT_SECRET: provider.oauth.clientSecret ?? "",
    TOOLCRIB_JWT_CLAIMS: "userId=preferred_username",
    TOOLCRIB_DEFAULT_TENANT: TENANT,
  });
  balancer.nodes = nodes;

  const [{ admin }] = nodes;
  await admin.addSource(SOURCE, {
    type: "openapi",
    specUrl: `${backend.url}/swagger.v1.json`,
    baseUrl: backend.apiUrl,
    connections: {
      per: "user",
      oauth: { ...backend.oauth, scopes: ["read:user", "write:repository"] },
    },
  });
  await admin.ok("PUT", "policies/confirm-deletes", {
    tools: [`${SOURCE}.*`],
    sideEffects: ["destructive"],
    approval: true,
    approver: "user",
  });

  const browser = await launchBrowser();
  defer(() => browser.close());
  const mcpUrl = `${front.url}/api/mcp`;
  return { mcpUrl, nodes, balancer, browser, provider, backend };
}
