import { startMcpBackend } from "@/test/support/mcp-backend";
import type { TestNode } from "@/test/support/test-node";
import { at, type Scenario, SOURCES } from "./arbitraries";
import { allows } from "./oracle";

let worlds = 0;

/** A scenario's sources and runs on a real node, beside a model of what each user may use. */
export async function openWorld({ admin }: TestNode, scenario: Scenario) {
  const prefix = `w${++worlds}`;
  const sources = [];
  const tools = [];
  const runs = [];

  const declare = ({ name, backend, access }) =>
    admin.ok("PUT", `sources/${name}`, {
      type: "mcp",
      url: backend.url,
      access: access ?? undefined,
    });

  function sync(source) {
    const listed = tools.filter((tool) => tool.source === source && tool.listed);
    const listing = listed.map(({ name, content }) => ({ name, ...content }));
    source.backend.setTools(listing, { notify: false });
    return admin.sync(source.name, "&force=true");
  }

  function list(source, name, content) {
    const id = `${source.name}.${name}`;
    const known = tools.find((tool) => tool.id === id);
    if (known) Object.assign(known, { content, listed: true });
    else tools.push({ id, name, source, content, listed: true, enabled: true, access: null });
  }

  async function start({ principal, context }) {
    const userId = `${prefix}-${runs.length}`;
    const run = await admin.startRun({ ...principal, userId }, { context });
    Object.assign(run, { userId, subject: { principal, context } });
    const members = (await run.eligible()).map(({ id, version }) => ({ id, version }));
    const allowedAtStart = tools.filter((tool) => tool.listed && allows(run, tool));
    runs.push(Object.assign(run, { members, allowedAtStart }));
  }

  const rewrite = (tool, content) => {
    list(tool.source, tool.name, content);
    return sync(tool.source);
  };
  const patch = (tool, fields) => admin.patchTool(Object.assign(tool, fields).id, fields);

  const STEPS = {
    add: (tool, { name, content }) => rewrite({ source: tool.source, name }, content),
    rewrite: (tool, { content }) => rewrite(tool, content),
    reword: (tool, { description }) => rewrite(tool, { ...tool.content, description }),
    remove: (tool) => sync(Object.assign(tool, { listed: false }).source),
    sourceRule: (tool, { access }) => declare(Object.assign(tool.source, { access })),
    toolRule: (tool, { access }) => patch(tool, { access }),
    enable: (tool, { enabled }) => patch(tool, { enabled }),
    card: (tool, { card }) => patch(tool, { card }),
    revoke: (tool) =>
      admin.ok("POST", `tools/${tool.id}/versions/1/revoke`, { reason: "test" }).then(() => {
        tool.firstRevoked = true;
      }),
    directory(_, { pick, facts }) {
      const { subject, userId } = Object.assign(at(runs, pick), { facts });
      return admin.ok("PUT", `tenants/${subject.principal.tenantId}/users/${userId}`, facts);
    },
    start: (_, { request }) => start(request),
  };

  for (const [index, { tools: listed, access }] of scenario.sources.entries()) {
    const source = {
      name: `${prefix}-${SOURCES[index]}`,
      access,
      backend: await startMcpBackend(),
    };
    sources.push(source);
    for (const { name, ...content } of listed) list(source, name, content);
    await declare(source);
    await sync(source);
  }
  for (const request of scenario.runs) await start(request);

  return {
    tools,
    runs,
    take: (step) => STEPS[step.kind](at(tools, step.pick), step),
    async close() {
      for (const { name, backend } of sources) {
        await admin.ok("DELETE", `sources/${name}`);
        await backend.close();
      }
    },
  };
}

export type World = Awaited<ReturnType<typeof openWorld>>;
