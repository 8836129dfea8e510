import type { Reply } from "@/components/api/routes";
import { formatNumber } from "@/components/ui/format";

export type Sync = Reply<"GET /api/v1/sources/{name}/syncs">["items"][number];
export type Report = NonNullable<Sync["report"]>;

export const TYPES = { mcp: "MCP", openapi: "OpenAPI", functions: "Functions" };

export const AUTH_TYPES = {
  apiKey: "API key or token",
  basic: "User name and password",
  oauth2: "OAuth 2 client credentials",
};

export const REVIEWS = {
  none: "Nothing: changes apply at once",
  changes: "Changes to existing tools",
  all: "New tools and changes",
};

export const CAPTURES = {
  off: "Nothing",
  errors: "Calls that fail",
  all: "All calls",
};

/** "3 added, 1 skipped". */
export function summaryOf({ added, changed, removed, pending, skipped }: Report): string {
  const counts = { added, changed, removed, "to review": pending, skipped: skipped.length };
  const parts = Object.entries(counts).filter(([, count]) => count > 0);
  return parts.map(([what, count]) => `${formatNumber(count)} ${what}`).join(", ") || "No changes";
}
