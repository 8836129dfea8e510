/** A shorter credential is not looked for by value, since it would be found in page numbers too. */
const MIN_SECRET_LENGTH = 8;
/** Other settings, such as an API version, hold values that an answer may well need. */
const SECRET_NAME = /auth|key|token|secret|passw|signature/i;

/** Of headers, query parameters or variables, the values whose names say that they are secret. */
export function namedAsSecret(pairs: Iterable<[string, string]>): string[] {
  return [...pairs].filter(([name]) => SECRET_NAME.test(name)).map(([, value]) => value);
}

export function secretsInQuery(url: string | undefined): string[] {
  return url ? namedAsSecret(new URL(url).searchParams) : [];
}

export function secretsInCookies(header = ""): string[] {
  return header.match(/(?<==)[^;]{16,}/g) ?? [];
}

/** What to look for in a text: no scheme such as `Bearer`, and nothing short. */
export function searchable(secrets: string[]): string[] {
  return secrets
    .map((value) => value.replace(/^\w+ /, ""))
    .filter((value) => value.length >= MIN_SECRET_LENGTH);
}
