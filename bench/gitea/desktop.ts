// A desktop client and its user's browser. The client is the official one, and knows only a URL.
import * as v2 from "@modelcontextprotocol/client";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as TransportV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { listenAt } from "./listen";

export type ClientKind = "1.x" | "2.x" | "2.x at 2026-07-28";

export interface Question {
  message: string;
  url?: string;
}

export interface DesktopUser {
  /** Opens a link in the browser, and does what its pages ask. */
  signIn(url: string): Promise<void>;
  /** Left out for a client that cannot ask. */
  answer?(question: Question): Promise<"accept" | "decline">;
}

export interface Desktop {
  client: v2.Client;
  /** As the client has stored them. */
  kept: { tokens?: v2.OAuthTokens };
  /** A result's first text, as JSON where it is JSON. */
  call<Result>(name: string, args: Record<string, unknown>): Promise<Result>;
  close(): Promise<void>;
}

const INFO = { name: "Desktop", version: "1" };

function clientOf(kind: ClientKind, { answer }: DesktopUser): v2.Client {
  const capabilities = answer ? { elicitation: { form: {}, url: {} } } : {};
  const handler =
    answer && (async ({ params }: { params: Question }) => ({ action: await answer(params) }));
  if (kind === "1.x") {
    const client = new ClientV1(INFO, { capabilities });
    if (handler) client.setRequestHandler(ElicitRequestSchema, handler);
    return client as unknown as v2.Client;
  }
  const mode = kind === "2.x" ? "legacy" : { pin: "2026-07-28" };
  const client = new v2.Client(INFO, { capabilities, versionNegotiation: { mode } });
  if (handler) client.setRequestHandler("elicitation/create", handler);
  return client;
}

export async function startDesktop(
  url: string,
  kind: ClientKind,
  user: DesktopUser,
): Promise<Desktop> {
  let returned: URLSearchParams | undefined;
  const callback = await listenAt((request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", "http://127.0.0.1");
    if (pathname === "/callback") returned = searchParams;
    response.end("Back in the client");
  });
  const redirectUrl = `${callback.url}/callback`;
  const kept: Desktop["kept"] & {
    client?: v2.OAuthClientInformationMixed;
    verifier?: string;
    discovery?: v2.OAuthDiscoveryState;
  } = {};
  const keep = (more: typeof kept): void => void Object.assign(kept, more);
  const authProvider: v2.OAuthClientProvider = {
    redirectUrl,
    clientMetadata: { client_name: `Desktop ${kind}`, redirect_uris: [redirectUrl] },
    clientInformation: () => kept.client,
    saveClientInformation: (client) => keep({ client }),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => keep({ tokens }),
    codeVerifier: () => kept.verifier ?? "",
    saveCodeVerifier: (verifier) => keep({ verifier }),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (discovery) => keep({ discovery }),
    redirectToAuthorization: (link) => user.signIn(link.href),
  };
  const Transport = (
    kind === "1.x" ? TransportV1 : v2.StreamableHTTPClientTransport
  ) as typeof v2.StreamableHTTPClientTransport;
  const newTransport = (): v2.StreamableHTTPClientTransport =>
    new Transport(new URL(url), { authProvider });

  const first = newTransport();
  const refusal = await clientOf(kind, user)
    .connect(first)
    .catch((error: unknown) => error);
  if (!returned?.has("code")) throw new Error(`No code came: ${returned}`, { cause: refusal });
  await (kind === "1.x"
    ? first.finishAuth(returned.get("code") ?? "")
    : first.finishAuth(returned));
  const client = clientOf(kind, user);
  await client.connect(newTransport());
  return {
    client,
    kept,
    async call(name, args) {
      const [block] = (await client.callTool({ name, arguments: args })).content;
      const text = block?.type === "text" ? block.text : "";
      return /^[[{]/.test(text) ? JSON.parse(text) : text;
    },
    close: () => client.close().finally(callback.close),
  };
}
