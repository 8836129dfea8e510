import { serveServerMetadata } from "@/lib/api/oauth-endpoints";

export const GET = serveServerMetadata;
export const OPTIONS = serveServerMetadata;
