import { serveAuthorization } from "@/lib/api/consent";

export const GET = serveAuthorization;
export const POST = serveAuthorization;
