import type { Json } from "@/lib/platform/json";
import { dereferenceIfAble, follow } from "../spec/references";
import { listAt, objectAt, type Spec, stringsAt, textAt, Unusable } from "../spec/spec";
import type { Operation } from "./operations";
import type { ConversionOptions } from "./options";

/** A URL as a binding holds it: origin and path, with no slash at the end. */
export function bindingUrl(url: URL): string {
  return url.origin + url.pathname.replace(/\/$/, "");
}

/** The configured `baseUrl`, else the first usable server that the spec names for the operation. */
export function baseUrlOf(spec: Spec, operation: Operation, options: ConversionOptions): string {
  if (options.baseUrl) return bindingUrl(new URL(options.baseUrl));
  const servers =
    spec.major === 2
      ? [swaggerServer(spec, operation, options)]
      : declaredServers(spec, operation).map((server) =>
          fillVariables(dereferenceIfAble(spec, server), options),
        );
  for (const server of servers) {
    if (/[{}]/.test(server) || !URL.canParse(server, options.specUrl)) continue;
    const url = new URL(server, options.specUrl);
    if (/^https?:$/.test(url.protocol)) return bindingUrl(url);
  }
  throw new Unusable(`no usable base URL: ${explain(servers[0] ?? "/")}`);
}

function explain(server: string): string {
  const variable = /\{([^{}]*)\}/.exec(server)?.[1];
  if (variable) return `server variable "${variable}" has no value; set serverVariables or baseUrl`;
  if (server === "/") return "the spec names no server; set baseUrl";
  return `the server "${server}" is not an absolute http or https URL; set baseUrl`;
}

function declaredServers(spec: Spec, { fields, pathItem }: Operation): Json[] {
  const levels = [fields.servers, pathItem.servers];
  const declared = levels.find((servers) => listAt(servers).length > 0) ?? spec.root.servers;
  const servers = listAt(follow(spec, declared));
  return servers.length > 0 ? servers : [{ url: "/" }];
}

function fillVariables(server: Json, { serverVariables = {} }: ConversionOptions): string {
  const { url, variables } = objectAt(server);
  return textAt(url).replace(/\{([^{}]*)\}/g, (placeholder, name: string) => {
    const value = serverVariables[name] ?? objectAt(objectAt(variables)[name]).default;
    return value === undefined ? placeholder : textAt(value);
  });
}

function swaggerServer({ root }: Spec, { fields }: Operation, options: ConversionOptions): string {
  const basePath = textAt(root.basePath).replace(/^\/?/, "/");
  if (!root.host) return basePath;
  const schemes = stringsAt(fields.schemes ?? root.schemes);
  if (schemes.length === 0 && options.specUrl) return `//${textAt(root.host)}${basePath}`;
  const scheme = schemes.includes("http") && !schemes.includes("https") ? "http" : "https";
  return `${scheme}://${textAt(root.host)}${basePath}`;
}
