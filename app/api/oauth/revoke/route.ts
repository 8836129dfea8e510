import { serveRevocation } from "@/lib/api/oauth-endpoints";

export const POST = serveRevocation;
export const OPTIONS = serveRevocation;
