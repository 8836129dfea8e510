import { unescape as unescapeUri } from "node:querystring";
import type { OpenApiSource } from "@/lib/sources/config";
import { namedAsSecret, searchable, secretsInCookies } from "@/lib/sources/http/secret-values";

type Sender = Pick<OpenApiSource, "auth" | "baseUrl" | "headers">;

/** Knows a request's credentials, which a link or a redirect often repeats. */
export interface Secrets {
  areIn(text: string): boolean;
  /** A URL, absolute or not, without the query parameters that hold one. The rest is as written. */
  removeFrom(url: string): string;
}

/** `sent` are a request's headers. Most answers have nothing to look through, so it starts late. */
export function secretsOf(config: Sender, sent: Record<string, string>): Secrets {
  let secrets: Secrets | undefined;
  const known = (): Secrets => (secrets ??= gather(config, sent));
  return { areIn: (text) => known().areIn(text), removeFrom: (url) => known().removeFrom(url) };
}

function gather(config: Sender, sent: Record<string, string>): Secrets {
  const { auth, baseUrl, headers = {} } = config;
  // The base URL's query can hold a secret too.
  const pairs = baseUrl ? [...new URL(baseUrl).searchParams] : [];
  const queryKey = auth?.type === "apiKey" && auth.in === "query" ? auth.name : undefined;
  if (auth?.type === "apiKey") pairs.push([auth.name, auth.value]);
  const values = searchable(
    namedAsSecret([...Object.entries(headers), ...pairs])
      .concat(sent.authorization ?? [], auth?.type === "apiKey" ? auth.value : [])
      .concat(auth?.type === "basic" ? auth.password : [], secretsInCookies(sent.cookie)),
  );

  function areIn(text: string): boolean {
    // Twice, for a URL inside a URL, as in `/login?next=…`.
    return [text, unescapeUri(text), unescapeUri(unescapeUri(text))].some(
      (form) =>
        values.some((value) => form.includes(value)) ||
        pairs.some(([name, value]) => form.split(/[?&#]/).slice(1).includes(`${name}=${value}`)),
    );
  }

  function isSecret(parameter: string): boolean {
    const parsed = new URLSearchParams(parameter);
    return (
      (queryKey !== undefined && parsed.has(queryKey)) ||
      pairs.some(([name, value]) => parsed.has(name, value)) ||
      areIn(parameter)
    );
  }

  return {
    areIn,
    removeFrom: (url) =>
      url.replace(/^(\w+:)?\/\/[^/?#]*@/, "$1//").replace(/\?([^#]*)/, (_, query: string) => {
        const kept = query.split("&").filter((parameter) => !isSecret(parameter));
        return kept.length > 0 ? `?${kept.join("&")}` : "";
      }),
  };
}
