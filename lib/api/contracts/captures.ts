import { z } from "zod";
import { sourceNameSchema } from "@/lib/platform/schemas";
import { captureSchema } from "@/lib/traces/captures/capture";
import { contract, OWN_SOURCE } from "../contract";

const params = z.object({ name: sourceNameSchema });
const reach = { sources: OWN_SOURCE };

export const countCaptures = contract({
  method: "GET",
  path: "/api/v1/sources/{name}/captures",
  summary: "Count the calls of a source whose values are kept",
  access: ["viewer"],
  reach,
  params,
  reply: z.object({ count: z.int(), bytes: z.int() }),
});

export const viewCapture = contract({
  method: "GET",
  path: "/api/v1/sources/{name}/captures/{id}",
  summary: "Get a call's captured arguments and result, which the audit log records",
  access: ["admin"],
  reach,
  params: params.extend({ id: z.string().max(100).describe("An event's `detail.captureId`") }),
  reply: captureSchema,
});

export const eraseCaptures = contract({
  method: "DELETE",
  path: "/api/v1/sources/{name}/captures",
  summary: "Erase all that has been captured of a source's calls",
  access: ["admin"],
  reach,
  params,
  reply: z.object({ erased: z.int() }),
});
