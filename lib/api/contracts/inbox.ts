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
  access: ["viewer"],
  reach: { sources: NARROWED },
  query: pageQuerySchema.extend({ kind: inboxKindSchema.default("missed") }),
  reply: inboxSchema,
});

export const acceptLessons = contract({
  method: "POST",
  path: "/api/v1/inbox/accept",
  summary: "Add reviewed wording to cards and close its inbox items, all or nothing",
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
