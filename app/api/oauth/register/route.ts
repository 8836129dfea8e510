import { serveRegistration } from "@/lib/api/oauth-endpoints";

export const POST = serveRegistration;
export const OPTIONS = serveRegistration;
