import { z } from "zod";
import { labelSchema, labelsSchema } from "@/lib/platform/schemas";

const facts = {
  roles: labelsSchema.optional(),
  scopes: labelsSchema.optional(),
  plan: labelSchema.optional(),
  region: labelSchema.optional(),
  flags: labelsSchema.optional(),
};

export const principalSchema = z.strictObject({
  userId: labelSchema,
  tenantId: labelSchema,
  ...facts,
});
export type Principal = z.output<typeof principalSchema>;

export const directoryFactsSchema = z.strictObject({
  ...facts,
  suspended: z.boolean().optional(),
  capOnly: z
    .boolean()
    .optional()
    .describe(
      "Its roles, scopes and flags limit a user's, and are not granted to one who claims none",
    ),
});
export type DirectoryFacts = z.output<typeof directoryFactsSchema>;

/** A user as the audit log names them. */
export function userActor({ tenantId, userId }: Pick<Principal, "tenantId" | "userId">): string {
  return `user:${tenantId}/${userId}`;
}
