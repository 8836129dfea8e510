import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { browserAt } from "@/test/support/session";
import { type Check, checksOf } from "./suite";

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Signs in at a provider that asks nothing, and allows the client. */
async function allow(url: string, request: string): Promise<void> {
  const browser = browserAt(url);
  const { at, response } = await browser.follow(request);
  const ticket = /name="ticket" value="([^"]+)"/.exec(await response.text())?.[1] ?? "";
  const body = new URLSearchParams({ ticket, decision: "allow" });
  const decided = await browser.visit(at.href, { method: "POST", headers: { origin: url }, body });
  await fetch(decided.headers.get("location") ?? "");
}

/** One check for each of the suite's scenarios for an authorization server. */
export async function authorizationChecks(url: string): Promise<Check[]> {
  const port = await freePort();
  const registered = await fetch(`${url}/api/oauth/register`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({
      client_name: "Conformance suite",
      redirect_uris: [`http://127.0.0.1:${port}/callback`],
      token_endpoint_auth_method: "none",
    }),
  });
  const { client_id: client } = (await registered.json()) as { client_id: string };
  const options = ["--client-id", client, "--port", `${port}`, "--resource", `${url}/api/mcp`];
  return checksOf(["authorization", "--url", url, ...options], (line) =>
    line.startsWith(`${url}/api/oauth/authorize?`) ? allow(url, line) : undefined,
  );
}
