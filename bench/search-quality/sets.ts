import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import type { SideEffect } from "@/lib/catalog/definition";
import type { SearchDocument } from "@/lib/discovery/ranking/document";
import type { JsonObject } from "@/lib/platform/json";
import { runSpecJob } from "@/lib/sources/openapi/spec-job";
import { findGitea, startGitea } from "../gitea/server";
import { bigSpecs, directorySpecs } from "../real-specs";

export interface LabelledRequest {
  query: string;
  /** One tool of each group is needed. An off-topic request has no group. */
  groups: string[][];
  isRead: boolean;
}

export interface LabelledSet {
  name: string;
  documents: SearchDocument[];
  requests: LabelledRequest[];
}

const toolSchema = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string(),
  inputSchema: z.custom<JsonObject>(),
  annotations: z
    .object({ readOnlyHint: z.boolean().optional(), destructiveHint: z.boolean().optional() })
    .optional(),
});

const requestSchema = z.object({
  query: z.string(),
  acceptable: z.array(z.string()),
  mode: z.enum(["any", "all"]).default("any"),
  groups: z.array(z.array(z.string())).optional(),
  intent: z.enum(["read", "write"]).optional(),
});

export const REQUESTS = path.join(import.meta.dirname, "..", "requests");

export function linesOf(file: string): string[] {
  const lines = new TextDecoder().decode(readFileSync(file)).split("\n");
  return lines.filter((line) => line.trim());
}

function readLines<Row>(file: string, schema: z.ZodType<Row>): Row[] {
  return linesOf(file).map((line) => schema.parse(JSON.parse(line)));
}

function readRequests(file: string, ids: Map<string, string>): LabelledRequest[] {
  const idOf = (label: string): string => {
    const id = ids.get(label);
    if (!id) throw new Error(`${file} names ${label}, which is not in the catalog.`);
    return id;
  };
  return readLines(file, requestSchema).map(({ query, acceptable, mode, groups, intent }) => {
    const needed = groups ?? (mode === "all" ? acceptable.map((label) => [label]) : [acceptable]);
    return {
      query,
      groups: needed.filter((group) => group.length > 0).map((group) => group.map(idOf)),
      isRead: intent === "read",
    };
  });
}

function classOf({ annotations }: z.output<typeof toolSchema>): SideEffect {
  if (annotations?.readOnlyHint) return "read";
  if (annotations?.destructiveHint) return "destructive";
  return annotations?.readOnlyHint === false ? "write" : "unknown";
}

function readPublicSet(folder: string): LabelledSet {
  const ids = new Map<string, string>();
  const documents = readLines(path.join(folder, "tools.jsonl"), toolSchema).map((tool, row) => {
    // Some sets name their sources by topic. A meaningless name keeps that hint from the ranker.
    const id = `s${row}.${tool.name}`;
    ids.set(tool.id, id);
    const { description, inputSchema } = tool;
    return { id, name: id.replace(".", "__"), description, inputSchema, sideEffect: classOf(tool) };
  });
  const requests = readRequests(path.join(folder, "dev.jsonl"), ids);
  return { name: path.basename(folder), documents, requests };
}

/** Each subfolder that has `tools.jsonl` and `dev.jsonl`. */
export function publicSets(folder: string | undefined): LabelledSet[] {
  if (!folder) throw new Error("Name the folder of the public sets as the first argument.");
  const sets = readdirSync(folder)
    .map((name) => path.join(folder, name))
    .filter((set) => existsSync(path.join(set, "dev.jsonl")));
  if (sets.length === 0) throw new Error(`No subfolder of ${folder} has a dev.jsonl.`);
  return sets.map(readPublicSet);
}

export function offTopicRequests(subfolder = ""): LabelledRequest[] {
  return readRequests(path.join(REQUESTS, subfolder, "off-topic.jsonl"), new Map());
}

/** The tools of a spec, converted as a sync would, with the requests in the file of that name. */
export function apiOf(name: string, spec: Uint8Array, requestsIn: string): LabelledSet {
  const options = { baseUrl: "http://127.0.0.1", configured: [] };
  const { tools } = runSpecJob({ content: spec, options, convert: true });
  const documents = tools.map((tool) => ({
    ...tool,
    id: `${name}.${tool.name}`,
    name: `${name}__${tool.name}`,
  }));
  const ids = new Map(tools.map((tool) => [tool.name, `${name}.${tool.name}`]));
  return { name, documents, requests: readRequests(path.join(requestsIn, `${name}.jsonl`), ids) };
}

/** Their names in the APIs.guru directory, by the names of their files of requests. */
const IN_DIRECTORY: Record<string, string> = {
  asana: "asana.com",
  bitbucket: "bitbucket.org",
  box: "box.com",
  calendar: "googleapis.com/calendar",
  digitalocean: "digitalocean.com",
  discourse: "discourse.local",
  docker: "docker.com/engine",
  gitlab: "gitlab.com",
  gmail: "googleapis.com/gmail",
  hetzner: "hetzner.cloud",
  launchdarkly: "launchdarkly.com",
  linode: "linode.com",
  mailchimp: "mailchimp.com",
  netlify: "netlify.com",
  sendgrid: "sendgrid.com",
  slack: "slack.com",
  square: "squareup.com",
  trello: "trello.com",
  twilio: "twilio.com/api",
  twitter: "twitter.com/current",
  vercel: "vercel.com",
  vimeo: "vimeo.com",
  xero: "xero.com/xero_accounting",
  zoom: "zoom.us",
};

function apisWithRequestsIn(folder: string): LabelledSet[] {
  const files = new Map(directorySpecs().map(({ name, file }) => [name, file]));
  const more = Object.entries(IN_DIRECTORY).map(([name, as]) => ({
    name,
    file: files.get(as) ?? as,
  }));
  return [...bigSpecs(), ...more]
    .filter(({ name }) => existsSync(path.join(folder, `${name}.jsonl`)))
    .map(({ name, file }) => apiOf(name, readFileSync(file), folder));
}

export function fittedApis(): LabelledSet[] {
  return apisWithRequestsIn(REQUESTS);
}

/** Nobody who works on ranking may read these requests, or learn which of them fail. */
export function unreadApis(subfolder: string): LabelledSet[] {
  return apisWithRequestsIn(path.join(REQUESTS, subfolder));
}

/** Its spec comes from the program itself. */
export async function giteaApi(): Promise<LabelledSet> {
  const gitea = await startGitea(await findGitea(), "gitea");
  try {
    const spec = await fetch(`${gitea.url}/swagger.v1.json`);
    return apiOf("gitea", new Uint8Array(await spec.arrayBuffer()), REQUESTS);
  } finally {
    await gitea.remove();
  }
}
