import type { z } from "zod";
import { DEFAULT_MODEL } from "@/lib/discovery/embedding/model";
import { type Config, SETTING_GROUPS } from "@/lib/platform/config";
import { code, table } from "./markdown";

/** Defaults that the schema leaves out, because the code must know whether one was given. */
const LATER_DEFAULTS: Record<string, string> = {
  TOOLCRIB_EMBEDDING_MODEL: DEFAULT_MODEL,
} satisfies Partial<Config>;

/** What is read straight from the environment. Every other setting is in lib/platform/config.ts. */
const READ_ELSEWHERE = {
  TOOLCRIB_URL: "The node that commands and the client talk to",
  TOOLCRIB_KEY: "The key of the client and of `toolcrib mcp`",
  OTEL_EXPORTER_OTLP_ENDPOINT:
    "Where spans are sent, over HTTP. The other standard `OTEL_*` variables apply",
  HF_ENDPOINT: "A mirror of the Hugging Face hub",
  NODE_EXTRA_CA_CERTS: "A file of further certificate authorities to trust",
  TOOLCRIB_CACHE_DIR:
    "For installed servers and models: `~/.cache/toolcrib`, or for root `/var/cache/toolcrib`. Root's must be readable by other accounts",
  TOOLCRIB_DIST_DIR:
    "A checkout's web build, `.next` unless set. Rebuilding it disturbs instances that run from it",
  TOOLCRIB_SKIP_BUILD: "If set, a checkout runs its last build",
};

function rowOf([name, field]: [string, z.ZodType]): string[] {
  if (!field.description) throw new Error(`${name} needs a .describe() in lib/platform/config.ts.`);
  const unset = LATER_DEFAULTS[name] ?? String(field.parse(undefined) ?? "");
  return [code(name), code(unset), field.description];
}

export function settingsPage(): string[] {
  return [
    "# Settings",
    "Settings are environment variables, read when a node starts. An empty one counts as unset, and a list\n" +
      "is separated by commas or spaces. `toolcrib doctor` checks them, and\n" +
      "[Run it in production](../guides/production.md) says which to set first.",
    ...Object.entries(SETTING_GROUPS).flatMap(([title, fields]) => [
      `## ${title}`,
      table(["Variable", "Default", "Meaning"], Object.entries<z.ZodType>(fields).map(rowOf)),
    ]),
    "## Clients, libraries and builds",
    table(
      ["Variable", "Meaning"],
      Object.entries(READ_ELSEWHERE).map(([name, meaning]) => [code(name), meaning]),
    ),
  ];
}
