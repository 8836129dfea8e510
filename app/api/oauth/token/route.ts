import { serveToken } from "@/lib/api/oauth-endpoints";

export const POST = serveToken;
export const OPTIONS = serveToken;
