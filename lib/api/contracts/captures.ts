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
  description: [
    "A source keeps captures while its `capture` is `errors` or `all`. A replay and a call that was not authorized reach no backend, so they leave none. The audit entry, `capture.view`, is written before any value is sent.",
    "Request headers are never kept, and an image or a file is kept as its type and size. Where an answer quotes a credential of the source or the connection, or the `Toolcrib-Context`, the capture has `[credential]`. That finds what is in `auth`, long cookies, and each header, query parameter or variable with `auth`, `key`, `token`, `secret`, `passw` or `signature` in its name, from eight characters up. A secret that is itself an argument, or that a tool exists to return, is captured like any other value.",
    "A call never waits for its capture, which every node can read a moment later. A node that crashes loses those of its last tenth of a second.",
  ].join("\n\n"),
  access: ["admin"],
  reach,
  params: params.extend({ id: z.string().max(100).describe("An event's `detail.captureId`") }),
  reply: captureSchema,
});

export const eraseCaptures = contract({
  method: "DELETE",
  path: "/api/v1/sources/{name}/captures",
  summary: "Erase all that has been captured of a source's calls",
  description:
    "Deleting the source does the same, and turning `capture` off does not. The audit log records it as `capture.erase`. A backup still holds the captures of its moment.",
  access: ["admin"],
  reach,
  params,
  reply: z.object({ erased: z.int() }),
});
