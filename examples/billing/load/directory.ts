import type { DirectoryKey } from "@/lib/identity/directory";
import type { DirectoryFacts } from "@/lib/identity/principal";

const support = { roles: ["support"], scopes: ["billing:read", "refunds:write"] };
const finance = { roles: ["finance"], scopes: ["billing:read", "billing:write", "refunds:write"] };
const admin = { ...finance, roles: ["admin"] };

/**
 * What the product would push as its tenants and users change. With it, a run request
 * needs to name only the tenant and the user.
 */
export const DIRECTORY: [DirectoryKey, DirectoryFacts][] = [
  [{ tenant: "acme" }, { plan: "enterprise", region: "us" }],
  [{ tenant: "acme", user: "support-1" }, support],
  [
    { tenant: "acme", user: "support-2" },
    { ...support, suspended: true },
  ],
  [{ tenant: "acme", user: "finance-1" }, finance],
  [{ tenant: "acme", user: "admin-1" }, admin],
  [{ tenant: "globex" }, { plan: "starter", region: "eu" }],
  [{ tenant: "globex", user: "support-1" }, support],
  [{ tenant: "globex", user: "finance-1" }, finance],
  [{ tenant: "globex", user: "admin-1" }, admin],
];
