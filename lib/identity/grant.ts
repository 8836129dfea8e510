import { z } from "zod";
import { sourceNameSchema } from "@/lib/platform/schemas";

/** From the least to the most that it lets someone change. */
const ROLES = ["viewer", "owner", "admin"] as const;

export const roleSchema = z.enum(ROLES);

/** Never empty, since a key's empty list is stored to mean that it has no limit. */
export const ownSourcesSchema = z
  .array(sourceNameSchema)
  .min(1, "must name at least one source")
  .max(1000);

/** What an operator may do, whether it was given by hand or comes from a group. */
export const grantSchema = z
  .strictObject({
    role: roleSchema.describe(
      "A viewer reads everything, an owner reads and changes only their `sources`, and an admin changes everything. Among a person's groups the highest wins",
    ),
    sources: ownSourcesSchema
      .optional()
      .describe(
        "All that an owner reaches; only for an owner. Names, not patterns. The owner may add a source that does not exist yet",
      ),
  })
  .refine(({ role, sources }) => role !== "owner" || sources !== undefined, {
    path: ["sources"],
    error: "is required for an owner",
  })
  .refine(({ role, sources }) => role === "owner" || sources === undefined, {
    path: ["sources"],
    error: "is only for an owner, since other roles reach every source",
  });

export type Grant = z.output<typeof grantSchema>;

/** What the members of a single sign-on group may do. */
export type Group = Grant & { name: string };

/** The one form in which grants are stored, compared and audited. */
export function tidyGrant({ role, sources = [] }: Grant): Grant {
  return role === "owner" ? { role, sources: [...new Set(sources)].sort() } : { role };
}

/**
 * The highest role wins, and an owner has the sources of every owner's grant. So an owner who is also
 * a viewer reads only their own sources: less than both together, and never more.
 */
export function combineGrants(grants: readonly Grant[]): Grant | undefined {
  const role = ROLES.findLast((one) => grants.some((grant) => grant.role === one));
  const sources = grants.flatMap((grant) => (grant.role === "owner" && grant.sources) || []);
  return role && tidyGrant({ role, sources });
}

export const groupNameSchema = z
  .string()
  .min(1)
  .max(512)
  .regex(/^\P{Cc}*$/u, "must not hold control characters")
  .refine((name) => name === name.trim(), "must not begin or end with a space")
  // A URL's path cannot hold the first two, nor a config file's section the last.
  .refine((name) => ![".", "..", "__proto__"].includes(name), "must not be ., .. or __proto__");
