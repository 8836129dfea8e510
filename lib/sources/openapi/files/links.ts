import { isContainer, type Json, type JsonObject } from "@/lib/platform/json";
import { memberOf, pointerSteps } from "../spec/references";
import { findReferences, type Reference } from "./find-references";

/** Where a reference leads: a URL without a fragment, and a JSON Pointer into that file. */
export type Link = { reference: Reference; file: string; fragment: string };

/** A reference that is no URL, or leaves the origin, has no link and stays as it was written. */
export function linksOf(value: Json, url: string, isMain: boolean): Link[] {
  const self = memberOf(value, "$self");
  const locate = openLocator(new URL(url), typeof self === "string" ? self : undefined);
  let identified: Map<string, string> | undefined;

  function pointerTo(name: string): string | undefined {
    identified ??= findIdentified(value);
    return identified.get(name);
  }

  function targetOf(ref: string): Omit<Link, "reference"> | undefined {
    const [address = "", written = ""] = ref.split(/#(.*)/s);
    // `file.yaml#Pet` and `file.yaml#/` are common slips.
    const fragment = written.replace(/^\/$/, "").replace(/^(?=[^/])/, "/");
    if (address === "") {
      const anchored = fragment === written ? undefined : pointerTo(ref);
      return { file: url, fragment: anchored ?? fragment };
    }
    const inner = pointerTo(address);
    if (inner !== undefined) return { file: url, fragment: inner + fragment };
    const file = locate(address);
    return file === undefined ? undefined : { file, fragment };
  }

  return [...findReferences(value, isMain)].flatMap((reference) => {
    const target = isMain && /^#(\/|$)/.test(reference.$ref) ? undefined : targetOf(reference.$ref);
    return target ? { reference, ...target } : [];
  });
}

function openLocator(url: URL, self: string | undefined): (address: string) => string | undefined {
  const identity = self && URL.canParse(self, url) ? new URL(self, url) : url;
  // `$self` says where a file belongs. If this is a copy, its neighbours are looked for beside it.
  const isCopy = identity.href !== url.href && (url.host === "" || identity.origin !== url.origin);
  const folder = isCopy && URL.canParse(".", identity) ? new URL(".", identity).href : undefined;
  return (address) => {
    const named = URL.canParse(address, identity) ? new URL(address, identity).href : address;
    if (named === identity.href) return url.href;
    const beside = folder && named.startsWith(folder) ? `./${named.slice(folder.length)}` : address;
    const near = isCopy ? beside : named;
    if (!URL.canParse(near, url)) return undefined;
    const { protocol, host, username, password, href } = new URL(near, url);
    const atHome = protocol === url.protocol && host === url.host && !username && !password;
    return atHome ? href : undefined;
  };
}

/** The pointer to each schema of a file that names itself, by its `$id` or by `#` and its `$anchor`. */
function findIdentified(file: Json): Map<string, string> {
  const pointers = new Map<string, string>();
  const keys: string[] = [];

  function visit(value: Json | undefined): void {
    if (!isContainer(value)) return;
    const { $id, $anchor } = value as JsonObject;
    for (const name of [$id, typeof $anchor === "string" ? `#${$anchor}` : undefined]) {
      if (typeof name === "string" && !pointers.has(name))
        pointers.set(name, pointerSteps(...keys));
    }
    for (const key in value) {
      keys.push(key);
      visit((value as JsonObject)[key]);
      keys.pop();
    }
  }

  visit(file);
  return pointers;
}
