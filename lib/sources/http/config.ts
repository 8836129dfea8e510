import { z } from "zod";

export const httpUrl = z
  .url({
    protocol: /^https?$/,
    error: ({ input }) => (input === undefined ? undefined : "must be an http or https URL"),
    abort: true,
  })
  .max(4000)
  .refine((url) => {
    const { username, password } = new URL(url);
    return !username && !password;
  }, 'must not hold a user name or password; use auth: {"type": "basic", …}');

export const headerName = z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, "is not a valid header name");
export const headerValue = z
  .string()
  .max(16_000)
  .regex(/^[\t\x20-\x7e\x80-\xff]*$/, "must be one line of Latin-1 text")
  .refine((text) => !text.includes("\u00a0"), "must not hold a no-break space; type it again");

export const upstreamAuthSchema = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("basic").describe("HTTP Basic authentication"),
    username: z.string().describe("The account's name"),
    password: z.string().describe("Its password or token"),
  }),
  z.strictObject({
    type: z.literal("apiKey").describe("A fixed key, sent with every request"),
    in: z.enum(["header", "query", "cookie"]).describe("Where the key goes"),
    name: headerName.describe("The name of that header, parameter or cookie"),
    value: headerValue.describe("The key, with any prefix such as `Bearer`"),
  }),
  z.strictObject({
    type: z
      .literal("oauth2")
      .describe(
        "A client-credentials token, sent as `Bearer`. It is renewed once three quarters of its life have passed, and after a 401",
      ),
    tokenUrl: httpUrl.describe("The provider's token endpoint"),
    clientId: z.string().describe("The client that is registered there"),
    clientSecret: z.string().describe("Sent as HTTP Basic, and in the form if that is refused"),
    scopes: z.array(z.string()).optional().describe("The scopes to ask for"),
    audience: z.string().optional().describe("Sent as `audience`, for providers that want one"),
    resource: z
      .union([z.string().min(1), z.literal(false)])
      .optional()
      .describe(
        "RFC 8707. Without it an MCP source offers its own URL, and asks again with none if that is refused. `false` sends none",
      ),
  }),
]);
export type UpstreamAuth = z.output<typeof upstreamAuthSchema>;

/** A URL that may be shown: its query can hold a secret. */
export function withoutQuery(url: string): string {
  return url.replace(/[?#].*/s, "");
}
