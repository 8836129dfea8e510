import { z } from "zod";
import { labelSchema, labelsSchema } from "@/lib/platform/schemas";

const facts = {
  roles: labelsSchema.optional().describe("A rule's `roles` needs one of them"),
  scopes: labelsSchema.optional().describe("A rule's `scopes` needs all that it lists"),
  plan: labelSchema
    .optional()
    .describe("For a rule's `plans`. The directory's overrides a request's"),
  region: labelSchema
    .optional()
    .describe("For a rule's `regions`. The directory's overrides a request's"),
  flags: labelsSchema
    .optional()
    .describe("Feature flags. A rule's `flags` needs all that it lists"),
};

export const principalSchema = z.strictObject({
  userId: labelSchema.describe("Your own id for the user, within their tenant"),
  tenantId: labelSchema.describe(
    "Your own id for the customer or organization that they belong to",
  ),
  ...facts,
});
export type Principal = z.output<typeof principalSchema>;

export const directoryFactsSchema = z.strictObject({
  ...facts,
  suspended: z
    .boolean()
    .optional()
    .describe("Refuses the user, or all of the tenant's users, at once and in live runs too"),
  capOnly: z
    .boolean()
    .optional()
    .describe(
      "Its roles, scopes and flags always limit a user's. Unless this is true, each list is also granted whole to a user who claims none",
    ),
});
export type DirectoryFacts = z.output<typeof directoryFactsSchema>;

/** A user as the audit log names them. */
export function userActor({ tenantId, userId }: Pick<Principal, "tenantId" | "userId">): string {
  return `user:${tenantId}/${userId}`;
}
