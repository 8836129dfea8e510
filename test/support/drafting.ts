import { expect } from "vitest";
import { type apiAt, EVENTUALLY } from "./api";

const TOOLS = {
  issueRefund: "Refund a payment.",
  listInvoices: "List the invoices of a customer.",
  voidInvoice: "Void an invoice.",
};

/** An OpenAPI source with a tool for each name, whose backend is never called. */
export function specSource(descriptions: Record<string, string> = TOOLS, more: object = {}) {
  const paths = Object.entries(descriptions).map(([operationId, description], at) => [
    `/${at}`,
    { get: { operationId, description, responses: { 200: { description: "Done" } } } },
  ]);
  const info = { title: "Shop", version: "1" };
  const spec = { openapi: "3.1.0", info, paths: Object.fromEntries(paths) };
  return { type: "openapi", baseUrl: "http://127.0.0.1:9", spec, ...more };
}

export function manyTools(count: number): Record<string, string> {
  return Object.fromEntries(Array.from({ length: count }, (_, at) => [`tool${at}`, `Does ${at}.`]));
}

let sources = 0;

/** A new source, and its drafting routes. */
export async function draftingSource(
  admin: ReturnType<typeof apiAt>,
  descriptions: Record<string, string> = TOOLS,
  more: object = {},
) {
  const name = `mall${++sources}`;
  await admin.addSource(name, specSource(descriptions, more));
  const post = (path: string, body = {}) => admin.ok("POST", `sources/${name}/${path}`, body);
  const overview = () => admin.ok("GET", `sources/${name}/drafting`);
  const list = (query = "") => admin.ok("GET", `sources/${name}/drafts?${query}`);
  async function ended(kind = "cards") {
    const job = async () => (await overview()).jobs[kind];
    await expect.poll(async () => (await job()).status, EVENTUALLY).not.toBe("running");
    return job();
  }
  return {
    ...{ name, post, overview, list, ended },
    send: (path: string, body = {}) => admin.send("POST", `sources/${name}/${path}`, body),
    change: (changed: object) =>
      admin.addSource(name, specSource({ ...descriptions, ...changed }, more)),
    acceptAll: async () => post("drafts/accept", { upTo: (await list()).upTo }),
    async draft(task?: object) {
      return ended((await post("drafting/start", { task })).kind);
    },
  };
}
