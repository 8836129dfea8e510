import { z } from "zod";
import { datasetNameSchema, evalRequestSchema, givenCasesSchema } from "@/lib/datasets/dataset";
import { caseSchema, toolIdsSchema } from "@/lib/gate/case";
import { reportSchema, reportSummarySchema } from "@/lib/gate/report";
import { thresholdsSchema } from "@/lib/gate/thresholds";
import { pageQuerySchema, pageSchema } from "@/lib/platform/page";
import { timestampSchema } from "@/lib/platform/schemas";
import { contract } from "../contract";

const idSchema = z.string().max(100);
const datasetParams = z.object({ name: datasetNameSchema });
const caseParams = datasetParams.extend({ key: idSchema });

const onlyNewQuery = z.object({
  onlyNew: z
    .stringbool()
    .default(false)
    .describe(
      "Refuse a case with the name, query, run and fixed call of an earlier one, whose key is then `details.key`. Otherwise two such cases are merged, if they expect only `acceptable` or `noTool`",
    ),
});

const writes = z.int().describe("Calls that a run would really send to a tool that is not a read");

const datasetSummarySchema = z.object({
  name: z.string(),
  caseCount: z.int(),
  updatedBy: z.string(),
  updatedAt: timestampSchema,
});

export const startEval = contract({
  method: "POST",
  path: "/api/v1/evals",
  summary: "Run the release gate on cases, a file or a stored dataset",
  description:
    "Each case starts a run of kind `eval`, which has a trace, stays out of the usage charts, uses no rate limit and raises no approval. A call with an `outcome` is really sent.\n\nDatasets and reports are encrypted, and shown to operators only. Reports expire with traces.",
  access: ["admin"],
  reach: {},
  query: z.object({
    wait: z
      .stringbool()
      .default(false)
      .describe("Answer with the finished report, and not with one to poll"),
  }),
  body: evalRequestSchema,
  reply: reportSchema,
  acceptedStatus: "queued",
});

export const listEvals = contract({
  method: "GET",
  path: "/api/v1/evals",
  summary: "List the gate's reports, newest first",
  access: ["viewer"],
  reach: {},
  query: pageQuerySchema.extend({ name: z.string().max(1000).optional() }),
  reply: pageSchema(reportSummarySchema),
});

export const getEval = contract({
  method: "GET",
  path: "/api/v1/evals/{id}",
  summary: "Get a report, or its progress while it runs",
  access: ["viewer"],
  reach: {},
  params: z.object({ id: idSchema }),
  reply: reportSchema,
});

export const listDatasets = contract({
  method: "GET",
  path: "/api/v1/datasets",
  summary: "List the stored datasets, each with its last report",
  access: ["viewer"],
  reach: {},
  reply: z.object({
    items: z.array(
      datasetSummarySchema.extend({ writes, lastReport: reportSummarySchema.optional() }),
    ),
  }),
});

export const getDataset = contract({
  method: "GET",
  path: "/api/v1/datasets/{name}",
  summary: "Get a dataset's cases and thresholds",
  access: ["viewer"],
  reach: {},
  tagged: true,
  params: datasetParams,
  reply: z.object({
    name: z.string(),
    thresholds: thresholdsSchema,
    writes,
    items: z.array(z.object({ key: z.string(), case: caseSchema })),
  }),
});

export const putDataset = contract({
  method: "PUT",
  path: "/api/v1/datasets/{name}",
  summary: "Create a dataset, or replace its cases or thresholds",
  access: ["admin"],
  reach: {},
  tagged: true,
  params: datasetParams,
  body: givenCasesSchema.refine(({ cases, file }) => !(cases && file), {
    path: ["cases"],
    error: "give cases or file, not both",
  }),
  reply: datasetSummarySchema.extend({ thresholds: thresholdsSchema }),
});

export const deleteDataset = contract({
  method: "DELETE",
  path: "/api/v1/datasets/{name}",
  summary: "Delete a dataset and its reports",
  access: ["admin"],
  reach: {},
  params: datasetParams,
  reply: z.object({ name: z.string() }),
});

export const addCase = contract({
  method: "POST",
  path: "/api/v1/datasets/{name}/cases",
  summary: "Add a case, making the dataset if there is none",
  access: ["admin"],
  reach: {},
  params: datasetParams,
  query: onlyNewQuery,
  body: caseSchema,
  reply: datasetSummarySchema,
  failures: ["conflict"],
  status: 201,
});

export const addTracedCase = contract({
  method: "POST",
  path: "/api/v1/datasets/{name}/traced-cases",
  summary: "Add a traced search as a case, expecting the tool that was then called",
  description:
    "The case copies the query and the run's principal, agent and context. It outlives the trace's text until you remove it.",
  access: ["admin"],
  reach: {},
  params: datasetParams,
  query: onlyNewQuery,
  body: z.strictObject({
    runId: idSchema,
    requestId: idSchema,
    acceptable: toolIdsSchema
      .optional()
      .describe("In place of the tool that was called. An empty list expects no tool"),
    guess: z
      .boolean()
      .optional()
      .describe(
        "Of several tools that were called, the first that succeeded is expected. With false, they are a conflict that lists them as `details.called`",
      ),
  }),
  failures: ["conflict"],
  reply: datasetSummarySchema.extend({ acceptable: z.array(z.string()) }),
  status: 201,
});

export const replaceCase = contract({
  method: "PUT",
  path: "/api/v1/datasets/{name}/cases/{key}",
  summary: "Replace a case",
  access: ["admin"],
  reach: {},
  params: caseParams,
  body: caseSchema,
  reply: datasetSummarySchema,
});

export const removeCase = contract({
  method: "DELETE",
  path: "/api/v1/datasets/{name}/cases/{key}",
  summary: "Remove a case",
  access: ["admin"],
  reach: {},
  params: caseParams,
  reply: datasetSummarySchema,
});
