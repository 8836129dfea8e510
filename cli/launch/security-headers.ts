/**
 * What a user passes through to allow a client. One in a web page opens these in a popup and hears the
 * answer through `window.opener`, which any step with an opener policy would cut, even a redirect.
 */
const SIGN_IN_STEP = /^\/api\/(oauth\/authorize|auth\/user|auth\/callback\/oidc)(\?|$)/;

/** For every page and reply. Next's `headers` setting would compile each anew for each request. */
export function securityHeaders(dev: boolean): (url?: string) => Map<string, string> {
  // Next inlines its bootstrap scripts, and in development it also evaluates modules.
  const scripts = `'self' 'unsafe-inline'${dev ? " 'unsafe-eval'" : ""}`;
  const contentSecurityPolicy = [
    "default-src 'self'",
    `script-src ${scripts}`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "object-src 'none'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join("; ");
  const always = new Map([
    ["Content-Security-Policy", contentSecurityPolicy],
    ["X-Content-Type-Options", "nosniff"],
    ["X-Frame-Options", "DENY"],
    ["Referrer-Policy", "same-origin"],
    ["Permissions-Policy", "camera=(), microphone=(), geolocation=()"],
  ]);
  const isolated = new Map(always).set("Cross-Origin-Opener-Policy", "same-origin");
  return (url = "") => (SIGN_IN_STEP.test(url) ? always : isolated);
}
