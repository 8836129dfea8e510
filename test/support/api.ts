export interface ApiReply {
  status: number;
  headers: Headers;
  // biome-ignore lint/suspicious/noExplicitAny: tests reach into replies freely
  body: any;
}

export const PRINCIPAL = { userId: "user-1", tenantId: "tenant-a" };

/** A plain HTTP client for the API at `url`, as the holder of `token`. */
export function apiAt(url: string, token?: string) {
  async function send(
    method: string,
    path: string,
    body?: unknown,
    more: Record<string, string> = {},
  ): Promise<ApiReply> {
    const response = await fetch(url + (path.startsWith("/") ? path : `/api/v1/${path}`), {
      method,
      headers: {
        "content-type": "application/json",
        ...(token && { authorization: `Bearer ${token}` }),
        ...more,
      },
      body: JSON.stringify(body),
    });
    const { status, headers } = response;
    const isText = headers.get("content-type")?.startsWith("text/");
    return { status, headers, body: await (isText ? response.text() : response.json()) };
  }

  /** The body of a reply that must succeed. */
  async function ok(method: string, path: string, body?: unknown) {
    const reply = await send(method, path, body);
    if (reply.status >= 300) throw new Error(`${method} ${path}: ${JSON.stringify(reply.body)}`);
    return reply.body;
  }

  const sync = (name: string, query = "") => ok("POST", `sources/${name}/sync?wait=true${query}`);

  /** A run's requests at this node, wherever it was started. */
  function joinRun(run: ApiReply["body"]) {
    const asRun = apiAt(url, run.token);
    return {
      ...run,
      search: (query: string, more: object = {}): Promise<ApiReply> =>
        asRun.send("POST", `runs/${run.id}/search`, { query, ...more }),
      call: (tool: string, args: object = {}, more: object = {}): Promise<ApiReply> =>
        asRun.send("POST", `runs/${run.id}/calls`, { tool, arguments: args, ...more }),
      trace: () => ok("GET", `runs/${run.id}/trace`),
      eligible: async () => (await ok("GET", `runs/${run.id}/eligible?limit=200`)).items,
    };
  }

  return {
    joinRun,
    /** A path without a leading slash is under /api/v1. */
    send,
    ok,
    sync,
    /** Declares a source, open to everyone unless `config` says otherwise, and syncs it. */
    async addSource(name: string, config: object) {
      await ok("PUT", `sources/${name}`, { access: { everyone: true }, ...config });
      return sync(name);
    },
    patchTool: (id: string, patch: object) => ok("PATCH", `tools/${encodeURIComponent(id)}`, patch),
    async startRun(principal: object = {}, request: object = {}) {
      const run = await ok("POST", "runs", {
        principal: { ...PRINCIPAL, ...principal },
        ...request,
      });
      return joinRun(run);
    },
  };
}

/** A reply in one word or two: `200 ok`, `404 tool_not_found`. */
export function outcomeOf({ status, body }: ApiReply): string {
  return `${status} ${body.error?.code ?? body.status}`;
}

/** For `expect.poll`, when a job has to run first. */
export const EVENTUALLY = { timeout: 30_000, interval: 100 };
