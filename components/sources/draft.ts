import type { Body, Item, Reply } from "@/components/api/routes";
import {
  type SettingDraft,
  settingDraftOf,
  settingPatchOf,
} from "@/components/connections/setting-draft";
import type { ShownConnections } from "@/lib/api/contracts/connections";
import type { CaptureMode } from "@/lib/catalog/capture-setting";

export type Source = Item<"GET /api/v1/sources">;
export type SavedSource = Reply<"GET /api/v1/sources/{name}">;
type Patch = Body<"PATCH /api/v1/sources/{name}">;
type Declaration = Body<"PUT /api/v1/sources/{name}">;
export type Filter = NonNullable<Patch["include"]>;

/** What a route shows of a source: no secret, and no URL's query. */
export interface Settings {
  url?: string;
  specUrl?: string;
  specFile?: string;
  inlineSpec?: boolean;
  baseUrl?: string;
  command?: string;
  path?: string;
  tools?: string[];
  include?: Filter;
  exclude?: Filter;
  review?: Patch["review"];
  timeoutMs?: number;
  maxConcurrentCalls?: number;
  capture?: CaptureMode;
  elicitation?: boolean;
  authType?: "basic" | "apiKey" | "oauth2";
  headerNames?: string[];
  envNames?: string[];
  connections?: ShownConnections;
}

export function settingsOf(source: Source): Settings {
  return source.settings;
}

export interface AuthDraft {
  type: "stored" | "none" | "bearer" | "apiKey" | "basic" | "oauth2";
  /** The key's name, the user name or the client id. */
  name: string;
  secret: string;
  in: "header" | "query" | "cookie";
  tokenUrl: string;
  scopes: string[];
  audience: string;
  resource: string;
}

export interface HeaderDraft {
  /** A stored header's is its name. */
  id: string;
  name: string;
  /** Left empty, a stored header keeps its value. */
  value: string;
  stored: boolean;
}

export interface Draft {
  type: "mcp" | "openapi";
  url: string;
  specFrom: "stored" | "url" | "upload" | "paste";
  specUrl: string;
  upload: string;
  paste: string;
  baseUrl: string;
  auth: AuthDraft;
  headers: HeaderDraft[];
  connections: SettingDraft;
  tools: string[];
  include: Filter;
  exclude: Filter;
  review: NonNullable<Patch["review"]>;
  timeoutSeconds: string;
  /** Empty for the default. */
  maxConcurrentCalls: string;
  capture: CaptureMode | "off";
  elicitation: "auto" | "on" | "off";
}

export const ELICITATION_CHOICES: Record<Draft["elicitation"], string> = {
  auto: "If the caller can answer",
  on: "Always offered",
  off: "Never",
};

export function draftOf(settings: Settings, type: Draft["type"]): Draft {
  const { url = "", specUrl = "", baseUrl = "", tools = [], include = {}, exclude = {} } = settings;
  const auth = {
    name: "",
    secret: "",
    in: "header",
    tokenUrl: "",
    audience: "",
    resource: "",
  } as const;
  return {
    ...{ type, url, specUrl, baseUrl, tools, include, exclude, upload: "", paste: "" },
    specFrom: settings.inlineSpec ? "stored" : "url",
    auth: { ...auth, scopes: [], type: settings.authType ? "stored" : "none" },
    headers: (settings.headerNames ?? []).map((name) => ({
      id: name,
      name,
      value: "",
      stored: true,
    })),
    connections: settingDraftOf(settings.connections),
    review: settings.review ?? "none",
    timeoutSeconds: String((settings.timeoutMs ?? 30_000) / 1000),
    maxConcurrentCalls: String(settings.maxConcurrentCalls ?? ""),
    capture: settings.capture ?? "off",
    elicitation: settings.elicitation === undefined ? "auto" : settings.elicitation ? "on" : "off",
  };
}

export function authOf({ type, name, secret, scopes, ...more }: AuthDraft): Patch["auth"] {
  switch (type) {
    case "stored":
      return undefined;
    case "none":
      return null;
    case "bearer": {
      const value = `Bearer ${secret.trim().replace(/^bearer\s+/i, "")}`;
      return { type: "apiKey", in: "header", name: "Authorization", value };
    }
    case "apiKey":
      return { type, in: more.in, name: name.trim(), value: secret.trim() };
    case "basic":
      return { type, username: name, password: secret };
    case "oauth2":
      return {
        type,
        tokenUrl: more.tokenUrl.trim(),
        clientId: name.trim(),
        clientSecret: secret.trim(),
        scopes: scopes.length > 0 ? scopes : undefined,
        audience: more.audience.trim() || undefined,
        resource: more.resource.trim() || undefined,
      };
  }
}

export function typedHeadersOf(headers: HeaderDraft[]): Record<string, string> | undefined {
  const typed = headers.filter(({ name, value, stored }) => (stored ? value : name.trim()));
  if (typed.length === 0) return undefined;
  return Object.fromEntries(typed.map(({ name, value }) => [name.trim(), value.trim()]));
}

function headersOf(headers: HeaderDraft[], storedNames: string[] = []): Patch["headers"] {
  const removed = storedNames.filter((name) => !headers.some((h) => h.stored && h.name === name));
  const entries = [
    ...removed.map((name) => [name, null]),
    ...Object.entries(typedHeadersOf(headers) ?? {}),
  ];
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function filterOf(filter: Filter): Filter | null {
  const entries = Object.entries(filter).filter(([, patterns]) => patterns?.length);
  return entries.length > 0 ? Object.fromEntries(entries) : null;
}

/** What turns a source with these settings into the draft. */
export function patchOf(draft: Draft, stored: Settings): Patch {
  // An address is shown without its query, so sending an unchanged one back would lose that.
  const edited = (field: "url" | "specUrl" | "baseUrl"): string | undefined =>
    draft[field].trim() === stored[field] ? undefined : draft[field].trim();
  const common = {
    auth: authOf(draft.auth),
    headers: headersOf(draft.headers, stored.headerNames),
    connections: settingPatchOf(draft.connections, stored.connections),
    // A stored empty list lets nothing in, where no list lets everything in.
    tools: draft.tools.length > 0 ? draft.tools : stored.tools?.length === 0 ? undefined : null,
    review: draft.review,
    timeoutMs: Math.round(Number(draft.timeoutSeconds) * 1000),
    maxConcurrentCalls: draft.maxConcurrentCalls ? Number(draft.maxConcurrentCalls) : null,
    capture: draft.capture === "off" ? null : draft.capture,
  };
  if (draft.type === "mcp") {
    const elicitation = draft.elicitation === "auto" ? null : draft.elicitation === "on";
    return { ...common, url: edited("url"), elicitation };
  }
  const { specFrom } = draft;
  return {
    ...common,
    specUrl: specFrom === "url" ? edited("specUrl") : undefined,
    spec: specFrom === "upload" || specFrom === "paste" ? draft[specFrom] : undefined,
    baseUrl: draft.baseUrl.trim() ? edited("baseUrl") : null,
    include: filterOf(draft.include),
    exclude: filterOf(draft.exclude),
  };
}

export function declarationOf(draft: Draft, access: Patch["access"]): Declaration {
  const fields = Object.entries(patchOf(draft, {})).filter(([, value]) => value !== null);
  return { type: draft.type, access, ...Object.fromEntries(fields) } as Declaration;
}

export function lacksSpec(draft: Draft): boolean {
  return draft.type === "openapi" && draft.specFrom === "upload" && !draft.upload;
}
