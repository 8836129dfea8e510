import { encode } from "next-auth/jwt";
import { OAuth2Server } from "oauth2-mock-server";
import { cookieName } from "@/lib/api/session";
import { USER_COOKIE, USER_SESSION_SECONDS } from "@/lib/api/user-session";
import type { Principal } from "@/lib/identity/principal";
import type { Platform } from "@/lib/platform/platform";

/** A company's OpenID provider on loopback. It signs in whoever `claims` says, without asking. */
export async function startIdentityProvider(port = 0) {
  const server = new OAuth2Server();
  await server.issuer.keys.generate("RS256");
  await server.start(port, "127.0.0.1");
  server.issuer.url = `http://127.0.0.1:${server.address().port}`;
  const provider = {
    server,
    claims: { sub: "user-1", tenant: "acme", email: "user-1@example.com" } as Record<
      string,
      unknown
    >,
    /** What only the userinfo endpoint says. */
    userinfo: {} as Record<string, unknown>,
    /** The settings of a node whose users sign in here. */
    env: {
      TOOLCRIB_OIDC_ISSUER: server.issuer.url,
      TOOLCRIB_OIDC_CLIENT_ID: "toolcrib",
      TOOLCRIB_OIDC_CLIENT_SECRET: "clientsecret",
      TOOLCRIB_MCP_SIGN_IN: "true",
    },
    stop: () => server.stop(),
  };
  server.service.on("beforeTokenSigning", ({ payload }) => {
    Object.assign(payload, { scope: undefined }, provider.claims);
  });
  server.service.on("beforeUserinfo", (response) => {
    response.body = { ...provider.claims, ...provider.userinfo };
  });
  return provider;
}

/** The name and value of the cookie that a user has after signing in. */
export async function userCookie(
  ctx: Platform,
  given: { principal: Principal; name?: string; subject?: string; email?: string },
): Promise<[string, string]> {
  const { userId } = given.principal;
  const salt = cookieName(ctx, USER_COOKIE);
  const token = { user: { name: userId, subject: userId, ...given } };
  const secret = ctx.keyring.privileged().session;
  return [salt, await encode({ token, secret, salt, maxAge: USER_SESSION_SECONDS })];
}
