import { type Config, publicUrl } from "@/lib/platform/config";
import type { JsonObject } from "@/lib/platform/json";
import { MCP_SCOPE } from "./scope";

export const ENDPOINTS = {
  authorization: "/api/oauth/authorize",
  token: "/api/oauth/token",
  registration: "/api/oauth/register",
  revocation: "/api/oauth/revoke",
} as const;

export const GRANT_TYPES = ["authorization_code", "refresh_token"] as const;
export const AUTH_METHODS = [
  "none",
  "client_secret_basic",
  "client_secret_post",
  "private_key_jwt",
] as const;
export const ASSERTION_ALGORITHMS = ["RS256", "PS256", "ES256", "EdDSA"] as const;

/** RFC 8414. The library's own would promise ID tokens, keys and claims, of which there are none. */
export function serverMetadata(config: Config): JsonObject {
  const issuer = publicUrl(config);
  return {
    issuer,
    authorization_endpoint: issuer + ENDPOINTS.authorization,
    token_endpoint: issuer + ENDPOINTS.token,
    registration_endpoint: issuer + ENDPOINTS.registration,
    revocation_endpoint: issuer + ENDPOINTS.revocation,
    scopes_supported: [MCP_SCOPE],
    response_types_supported: ["code"],
    response_modes_supported: ["query"],
    grant_types_supported: [...GRANT_TYPES],
    code_challenge_methods_supported: ["S256"],
    token_endpoint_auth_methods_supported: [...AUTH_METHODS],
    token_endpoint_auth_signing_alg_values_supported: [...ASSERTION_ALGORITHMS],
    revocation_endpoint_auth_methods_supported: [...AUTH_METHODS],
    revocation_endpoint_auth_signing_alg_values_supported: [...ASSERTION_ALGORITHMS],
    client_id_metadata_document_supported: true,
    authorization_response_iss_parameter_supported: true,
  };
}
