import { z } from "zod";
import type { ZodOpenApiOperationObject, ZodOpenApiResponsesObject } from "zod-openapi";
import type { ErrorCode } from "@/lib/platform/errors";
import type { Access, Contract } from "../contract";
import { HTTP_STATUS } from "../error-reply";
import { errorSchema } from "./named-schemas";
import { reachInWords } from "./reach-words";

function bearer(description: string): { type: "http"; scheme: string; description: string } {
  return { type: "http", scheme: "bearer", description };
}

export const SECURITY_SCHEMES = {
  adminKey: bearer("May use every route, unless it is limited to some sources."),
  serviceKey: bearer("Starts runs and reads their traces, for all tenants or those that it lists."),
  runToken: bearer("Searches and calls in its own run alone."),
  userSession: {
    type: "apiKey",
    in: "cookie",
    name: "toolcrib-INSTALLATION.user-session",
    description: "The cookie of a user who has signed in at /me. It opens only that page's routes.",
  } as const,
};

const SCHEME_OF: Partial<Record<Access, keyof typeof SECURITY_SCHEMES>> = {
  service: "serviceKey",
  run: "runToken",
};

function securityOf({ access }: Contract): Record<string, string[]>[] {
  if (access.includes("public")) return [];
  if (access.includes("user")) return [{ userSession: [] }];
  return [...access.flatMap((one) => SCHEME_OF[one] ?? []), "adminKey"].map((name) => ({
    [name]: [],
  }));
}

/** The first word of the path after its version. What stands outside a version is the node's. */
function tagOf({ path }: Contract): string {
  const word = /^\/api\/v\d+\/([^/]+)/.exec(path)?.[1] ?? "node";
  return word.charAt(0).toUpperCase() + word.slice(1).replaceAll("-", " ");
}

const CONDITIONS = z.object({
  "If-Match": z.string().optional().describe("Refuse unless this is still its ETag"),
  "If-None-Match": z.string().optional().describe("With `*`, refuse if it exists"),
});
const ETAG = z.object({ ETag: z.string().describe("Changes when what can be edited does") });

function isConditional({ tagged, method }: Contract): boolean {
  return tagged === true && method !== "GET";
}

/** Those that follow from the shape of a route, and those that its contract names. */
function failuresOf(contract: Contract): ErrorCode[] {
  const { access, params, query, body, failures = [] } = contract;
  const implied: [unknown, ...ErrorCode[]][] = [
    [params ?? query ?? body, "invalid_request"],
    [!access.includes("public"), "unauthenticated", "forbidden"],
    [access.includes("user"), "not_authorized"],
    [params, "not_found"],
    [isConditional(contract), "stale"],
    [body, "payload_too_large"],
  ];
  return [
    ...new Set([...implied.flatMap(([holds, ...codes]) => (holds ? codes : [])), ...failures]),
  ];
}

function json(schema: z.ZodType): { "application/json": { schema: z.ZodType } } {
  return { "application/json": { schema } };
}

function responsesOf(contract: Contract): ZodOpenApiResponsesObject {
  const content = { [contract.mediaType ?? "application/json"]: { schema: contract.reply } };
  const failures = failuresOf(contract);
  const refusals = failures.map((code) => {
    const codes = failures.filter((other) => HTTP_STATUS[other] === HTTP_STATUS[code]);
    return [HTTP_STATUS[code], { description: codes.join(", "), content: json(errorSchema) }];
  });
  return {
    [contract.status ?? 200]: {
      description: contract.status ? "Created" : "Done",
      ...(contract.tagged && contract.method !== "DELETE" && { headers: ETAG }),
      content,
    },
    ...(contract.acceptedStatus && {
      202: { description: `Accepted, with the status ${contract.acceptedStatus}`, content },
    }),
    ...Object.fromEntries(refusals),
    default: { description: "Any other failure", content: json(errorSchema) },
  };
}

export function operationOf(operationId: string, contract: Contract): ZodOpenApiOperationObject {
  const { summary, description, params, query, body } = contract;
  return {
    operationId,
    summary,
    description: [description, reachInWords(contract)].filter(Boolean).join("\n\n") || undefined,
    tags: [tagOf(contract)],
    security: securityOf(contract),
    requestParams: {
      ...(params && { path: params }),
      ...(query && { query }),
      ...(isConditional(contract) && { header: CONDITIONS }),
    } as ZodOpenApiOperationObject["requestParams"],
    ...(body && { requestBody: { required: !body.safeParse({}).success, content: json(body) } }),
    responses: responsesOf(contract),
  };
}
