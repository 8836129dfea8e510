import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import pino from "pino";
import { withRouteCheck } from "@/cli/launch/with-route-check";
import { contracts } from "@/lib/api/contracts";
import { readConfig } from "@/lib/platform/config";
import { startNode } from "@/lib/worker/start-node";
import { apiAt } from "./api";
import { createMigratedDatabase } from "./database";

type Env = Record<string, string | undefined>;

export const ADMIN_KEY = "test-admin-key";
export const ADMIN = { email: "admin@example.com", password: "test-admin-password" };

const routeFiles = import.meta.glob(
  ["../../app/api/**/route.ts", "../../app/.well-known/**/route.ts", "../../app/register/route.ts"],
  {
    exhaustive: true,
  },
);

/** As Next does: a literal segment wins over a parameter, and that over a catch-all. */
const routes = Object.entries(routeFiles)
  .map(([file, load]) => {
    const path = file.slice("../../app".length, -"/route.ts".length);
    const pattern = path
      .replace(/\/\[\[\.\.\.\w+\]\]/g, "(?:/.*)?")
      .replace(/\[\.\.\.\w+\]/g, ".+")
      .replace(/\[(\w+)\]/g, "(?<$1>[^/]+)");
    return {
      path,
      load,
      pattern: new RegExp(`^${pattern}$`),
      order: path.replaceAll("[", "~").replaceAll("...", "~"),
    };
  })
  .sort((a, b) => (a.order < b.order ? -1 : 1));

/** Every reply that a test provokes is also checked against its route's contract. */
async function checked(path: string, request: Request, response: Response): Promise<Response> {
  const declared = Object.values(contracts).find(
    (one) => one.method === request.method && one.path === path.replace(/\[(\w+)\]/g, "{$1}"),
  );
  if (!declared || !response.ok || "mediaType" in declared) return response;
  const { error } = declared.reply.safeParse(await response.clone().json());
  return error ? Response.json({ brokenContract: error.issues }, { status: 599 }) : response;
}

async function handle(request: Request): Promise<Response> {
  const { pathname } = new URL(request.url);
  const route = routes.find(({ pattern }) => pattern.test(pathname));
  if (!route) return new Response(null, { status: 404 });
  const handler = (await route.load())[request.method];
  // HEAD and OPTIONS, which Next answers by itself.
  if (!handler) return new Response(null, { status: 405 });
  const groups = Object.entries(route.pattern.exec(pathname)?.groups ?? {});
  const params = Object.fromEntries(
    groups.map(([name, value]) => [name, decodeURIComponent(value)]),
  );
  return checked(route.path, request, await handler(request, { params: Promise.resolve(params) }));
}

/**
 * A whole node in this process, on a database of its own, serving the real route handlers without a
 * Next build. Route handlers find their node on globalThis, so only one may run at a time.
 */
export async function startTestNode(given: Env | ((url: string) => Promise<Env>) = {}) {
  const http = createServer(
    withRouteCheck(getRequestListener(handle, { overrideGlobalObjects: false })),
  );
  http.keepAliveTimeout = 0;
  await once(http.listen({ port: 0, host: "127.0.0.1", backlog: 2048 }), "listening");
  const { port } = http.address() as AddressInfo;
  const url = `http://127.0.0.1:${port}`;
  const env = typeof given === "function" ? await given(url) : given;
  const database = env.DATABASE_URL ? undefined : await createMigratedDatabase();
  const logs: string[] = [];
  const log = pino(
    { level: "debug" },
    {
      write(line) {
        logs.push(line);
        if (line.startsWith('{"level":50')) console.error(line);
      },
    },
  );
  const config = readConfig({
    PORT: String(port),
    DATABASE_URL: database?.url,
    TOOLCRIB_SECRET: "test-secret",
    TOOLCRIB_ADMIN_KEY: ADMIN_KEY,
    TOOLCRIB_ADMIN_EMAIL: ADMIN.email,
    TOOLCRIB_ADMIN_PASSWORD: ADMIN.password,
    TOOLCRIB_EMBEDDING_MODEL: "off",
    ...env,
  });
  const node = await startNode(config, log).catch(async (error) => {
    http.close();
    await database?.drop();
    throw error;
  });
  return {
    url,
    ctx: node.ctx,
    logs,
    /** The API as the admin key. */
    admin: apiAt(url, ADMIN_KEY),
    as: (token?: string) => apiAt(url, token),
    async stop() {
      http.close();
      http.closeAllConnections();
      await node.stop();
      await database?.drop();
    },
  };
}

export type TestNode = Awaited<ReturnType<typeof startTestNode>>;
