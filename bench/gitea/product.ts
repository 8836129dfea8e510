// The least that a product needs for connections: it knows who is signed in, and says so to Toolcrib.
import { randomUUID } from "node:crypto";
import type { Owner } from "@/lib/catalog/connection-standing";
import { apiAt } from "@/test/support/api";
import { listenAt } from "./listen";

export interface Product {
  confirmUrl: string;
  /** The cookie of a browser in which `who` is signed in. */
  signIn(who: Owner): { name: string; value: string; url: string };
  close(): void;
}

export async function startProduct(toolcribUrl: string, serviceKey: string): Promise<Product> {
  const toolcrib = apiAt(toolcribUrl, serviceKey);
  const sessions = new Map<string, Owner>();
  const server = await listenAt(async (request, response) => {
    const code = new URL(request.url ?? "", server.url).searchParams.get("code");
    const who = sessions.get(/\bproduct=([\w-]+)/.exec(request.headers.cookie ?? "")?.[1] ?? "");
    if (!code || !who) return void response.writeHead(code ? 401 : 404).end();
    const { status } = await toolcrib.send("POST", "connections/confirm", { code, ...who });
    response.writeHead(status, { "content-type": "text/html" });
    response.end(`<h1>${status === 200 ? "Connected" : `Refused with ${status}`}</h1>`);
  });
  const { url } = server;
  return {
    confirmUrl: `${url}/confirm`,
    signIn(who) {
      const value = randomUUID();
      sessions.set(value, who);
      return { name: "product", value, url };
    },
    close: server.close,
  };
}
