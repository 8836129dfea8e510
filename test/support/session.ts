import type { ApiReply } from "./api";

/** As much of a browser as signing in needs: it keeps cookies and says which origin it is on. */
export function browserAt(url: string) {
  const cookies = new Map<string, string>();

  async function visit(address: string, init: RequestInit = {}) {
    const cookie = [...cookies].map((pair) => pair.join("=")).join("; ");
    const headers = { cookie, ...init.headers };
    const response = await fetch(new URL(address, url), { ...init, headers, redirect: "manual" });
    for (const line of response.headers.getSetCookie()) {
      const [, name = "", value = ""] = /^([^=]+)=([^;]*)/.exec(line) ?? [];
      if (value) cookies.set(name, value);
      else cookies.delete(name);
    }
    return response;
  }

  /** Follows redirects to a page, or up to an address that `stopsAt`. */
  async function follow(address: string, stopsAt = (_: URL) => false) {
    let at = new URL(address, url);
    for (;;) {
      const response = await visit(at.href);
      const location = response.headers.get("location");
      if (location) at = new URL(location, at);
      if (!location || stopsAt(at)) return { at, response };
    }
  }

  /** Posts one of next-auth's forms, and returns where that leads. */
  async function submit(action: string, fields: object = {}) {
    const { csrfToken } = await (await visit("/api/auth/csrf")).json();
    const body = new URLSearchParams({ csrfToken, ...fields });
    const response = await visit(`/api/auth/${action}`, { method: "POST", body });
    return new URL(response.headers.get("location") ?? "");
  }

  async function send(
    method: string,
    path: string,
    body?: unknown,
    headers: Record<string, string> = { origin: url },
  ): Promise<ApiReply> {
    const response = await visit(path, { method, headers, body: JSON.stringify(body) });
    const isText = response.headers.get("content-type")?.startsWith("text/");
    const answer = await (isText ? response.text() : response.json());
    return { status: response.status, headers: response.headers, body: answer };
  }

  return {
    cookies,
    visit,
    follow,
    submit,
    send,
    /** Returns the code of the refusal, or null. */
    async signIn({ email, password }: { email: string; password: string }) {
      const { searchParams } = await submit("callback/credentials", { email, password });
      return searchParams.get("code") ?? searchParams.get("error");
    },
    /** The address of whoever is signed in. */
    whoAmI: async () => (await send("GET", "/api/v1/account")).body.email,
  };
}
