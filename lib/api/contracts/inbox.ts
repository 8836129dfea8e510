import {
  acceptanceSchema,
  acceptedSchema,
  inboxKindSchema,
  inboxSchema,
  itemIdsSchema,
} from "@/lib/inbox/inbox";
import { pageQuerySchema } from "@/lib/platform/page";
import { contract, NARROWED } from "../contract";

export const listInbox = contract({
  method: "GET",
  path: "/api/v1/inbox",
  summary: "List missed searches, proposed phrases or confused tools, the most frequent first",
  description:
    "Only agents' runs count, not the playground's or the gate's. The text of a search is read from its trace, so an item leaves after `TOOLCRIB_SEALED_RETENTION_DAYS`.",
  access: ["viewer"],
  reach: { sources: NARROWED },
  query: pageQuerySchema.extend({ kind: inboxKindSchema.default("missed") }),
  reply: inboxSchema,
});

export const acceptLessons = contract({
  method: "POST",
  path: "/api/v1/inbox/accept",
  summary: "Add reviewed wording to cards and close its inbox items, all or nothing",
  description:
    "A card serves every tenant and is stored in the clear, so take names and ids out first. A missed search comes back if it misses again.",
  access: ["admin"],
  reach: {
    sources: {
      names: {
        "body.items.id": "inboxItem",
        "body.items.toolId": "tool",
        "body.items.useInstead": "tool",
      },
    },
  },
  body: acceptanceSchema,
  reply: acceptedSchema,
});

export const dismissItems = contract({
  method: "POST",
  path: "/api/v1/inbox/dismiss",
  summary: "Keep items out of the inbox for 30 days",
  access: ["admin"],
  reach: { sources: { names: { "body.ids": "inboxItem" } } },
  body: itemIdsSchema,
  reply: itemIdsSchema,
});

export const restoreItems = contract({
  method: "POST",
  path: "/api/v1/inbox/restore",
  summary: "Bring dismissed items back to the inbox",
  access: ["admin"],
  reach: { sources: { names: { "body.ids": "inboxItem" } } },
  body: itemIdsSchema,
  reply: itemIdsSchema,
});
