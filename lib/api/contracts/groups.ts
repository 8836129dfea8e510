import { z } from "zod";
import { grantSchema, groupNameSchema } from "@/lib/identity/grant";
import { contract } from "../contract";

const params = z.object({
  name: groupNameSchema.describe("Exactly as the provider sends it, percent-encoded"),
});
const groupSchema = z.object({ name: z.string(), ...grantSchema.shape });

export const listGroups = contract({
  method: "GET",
  path: "/api/v1/groups",
  summary: "List the single sign-on groups that give a role",
  access: ["viewer"],
  reach: {},
  reply: z.object({
    items: z.array(groupSchema),
    claim: z.string().describe("The claim that a person's groups are read from"),
  }),
});

export const getGroup = contract({
  method: "GET",
  path: "/api/v1/groups/{name}",
  summary: "Get the role and sources that a group gives",
  access: ["viewer"],
  reach: {},
  params,
  reply: groupSchema,
  tagged: true,
});

export const putGroup = contract({
  method: "PUT",
  path: "/api/v1/groups/{name}",
  summary: "Give a group's members a role, at once; the last admin who can sign in keeps theirs",
  description: [
    "A member becomes an operator at their first sign-in, and their groups are read again at each one. The highest role among them wins, and an owner has the sources of all their owner groups. So a viewer who joins an owner group no longer reads other sources.",
    "An operator who was added by hand is never changed by groups. One who came by a group can be given no password or role of their own: remove them and add them by hand. An admin group counts as an admin who can sign in once one of its members has.",
  ].join("\n\n"),
  access: ["admin"],
  reach: {},
  params,
  body: grantSchema,
  reply: groupSchema,
  failures: ["conflict"],
  tagged: true,
});

export const deleteGroup = contract({
  method: "DELETE",
  path: "/api/v1/groups/{name}",
  summary: "End what a group gives, at once; the last admin who can sign in stays",
  access: ["admin"],
  reach: {},
  params,
  reply: z.object({ name: z.string() }),
  failures: ["conflict"],
  tagged: true,
});
