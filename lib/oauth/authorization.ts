import { z } from "zod";

/** A client that a user has allowed. */
export const authorizationSchema = z.object({
  id: z.string(),
  tenantId: z.string(),
  userId: z.string(),
  clientName: z.string().describe("As the client gave it"),
  host: z.string().describe("Of its metadata document, or else of where its code went"),
  verified: z.boolean().describe("The name is from a metadata document at `host`"),
  createdAt: z.string(),
  lastUsedAt: z.string().nullable().describe("To the minute"),
  expiresAt: z.string().describe("When the user must sign in again"),
});
export type AuthorizationView = z.output<typeof authorizationSchema>;

/** Such an id is the URL of a metadata document. No registration is given one. */
export function hasDocument(clientId: string): boolean {
  return /^https:\/\//i.test(clientId);
}
