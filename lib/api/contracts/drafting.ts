import { z } from "zod";
import {
  decidedSchema,
  draftKindSchema,
  draftPageSchema,
  draftQuerySchema,
  estimateSchema,
  exportedSchema,
  exportRequestSchema,
  importedSchema,
  importRequestSchema,
  jobRequestSchema,
  jobSchema,
  overviewSchema,
  selectionSchema,
  withdrawalSchema,
} from "@/lib/drafting/drafting";
import { replaySchema } from "@/lib/replay/replay";
import { contract, OWN_SOURCE } from "../contract";
import { updateSource } from "./sources";

const { params } = updateSource;
const whichJob = z.strictObject({ kind: draftKindSchema.default("cards") });

// Datasets belong to no source, so an owner drafts cards alone.
const ownTask = {
  names: { ...OWN_SOURCE.names, "body.task.toolIds": "tool" },
  only: { "body.task.kind": ["cards"] },
} as const;
const ownJob = { ...OWN_SOURCE, only: { "body.kind": ["cards"] } } as const;
const ownDrafts = { names: { ...OWN_SOURCE.names, "body.items.toolId": "tool" } } as const;

export const getDrafting = contract({
  method: "GET",
  path: "/api/v1/sources/{name}/drafting",
  summary: "Get the state of a source's drafts, and of the jobs that write them",
  access: ["viewer"],
  reach: { sources: { ...OWN_SOURCE, narrows: true } },
  params,
  reply: overviewSchema,
});

export const estimateDrafting = contract({
  method: "POST",
  path: "/api/v1/sources/{name}/drafting/estimate",
  summary: "Estimate the requests, tokens and cost of drafting; asks no model",
  access: ["viewer"],
  reach: { sources: ownTask },
  params,
  body: jobRequestSchema,
  reply: estimateSchema,
});

export const startDrafting = contract({
  method: "POST",
  path: "/api/v1/sources/{name}/drafting/start",
  summary: "Have the model draft cards or a starter dataset in the background",
  access: ["admin"],
  reach: { sources: ownTask },
  params,
  body: jobRequestSchema,
  reply: jobSchema,
  acceptedStatus: "running",
  failures: ["conflict"],
});

export const cancelDrafting = contract({
  method: "POST",
  path: "/api/v1/sources/{name}/drafting/cancel",
  summary: "Stop a drafting job, and keep what it has written",
  access: ["admin"],
  reach: { sources: ownJob },
  params,
  body: whichJob,
  reply: jobSchema,
});

export const resumeDrafting = contract({
  method: "POST",
  path: "/api/v1/sources/{name}/drafting/resume",
  summary: "Go on with a drafting job that has stopped or was cancelled",
  access: ["admin"],
  reach: { sources: ownJob },
  params,
  body: whichJob,
  reply: jobSchema,
  acceptedStatus: "running",
  failures: ["conflict"],
});

export const exportDrafting = contract({
  method: "POST",
  path: "/api/v1/sources/{name}/drafting/export",
  summary: "Make files of the tools that need drafts, for any assistant to fill in",
  access: ["viewer"],
  reach: { sources: ownTask },
  params,
  body: exportRequestSchema,
  reply: exportedSchema,
  failures: ["conflict"],
});

export const importDrafting = contract({
  method: "POST",
  path: "/api/v1/sources/{name}/drafting/import",
  summary: "Take an assistant's lines as drafts, or as cases of a starter dataset",
  access: ["admin"],
  reach: { sources: ownTask },
  params,
  body: importRequestSchema,
  reply: importedSchema,
  failures: ["conflict"],
  largeBody: true,
});

export const listCardDrafts = contract({
  method: "GET",
  path: "/api/v1/sources/{name}/drafts",
  summary: "List a source's model-written drafts, by tool id",
  access: ["viewer"],
  reach: { sources: OWN_SOURCE },
  params,
  reply: draftPageSchema,
  query: draftQuerySchema,
});

export const replayCardDrafts = contract({
  method: "POST",
  path: "/api/v1/sources/{name}/drafts/replay",
  summary: "Replay recent searches and the stored datasets as if these drafts were accepted",
  access: ["viewer"],
  reach: {},
  params,
  body: selectionSchema,
  reply: replaySchema,
});

export const acceptCardDrafts = contract({
  method: "POST",
  path: "/api/v1/sources/{name}/drafts/accept",
  summary: "Let search use these drafts, under the owner's cards",
  access: ["admin"],
  reach: { sources: ownDrafts },
  params,
  body: selectionSchema,
  reply: decidedSchema,
});

export const rejectCardDrafts = contract({
  method: "POST",
  path: "/api/v1/sources/{name}/drafts/reject",
  summary: "Set drafts aside, until their tools change",
  access: ["admin"],
  reach: { sources: ownDrafts },
  params,
  body: selectionSchema,
  reply: decidedSchema,
});

export const withdrawCardDrafts = contract({
  method: "POST",
  path: "/api/v1/sources/{name}/drafts/withdraw",
  summary: "Take model-written phrases out of search, and leave the owner's words",
  access: ["admin"],
  reach: { sources: { names: { "params.name": "source", "body.toolIds": "tool" } } },
  params,
  body: withdrawalSchema,
  reply: decidedSchema,
});
