import { z } from "zod";
import { createDocument, type ZodOpenApiOverride, type ZodOpenApiPathsObject } from "zod-openapi";
import { publicUrl } from "@/lib/platform/config";
import type { JsonObject } from "@/lib/platform/json";
import type { Platform } from "@/lib/platform/platform";
import manifest from "@/package.json";
import type { Contract } from "../contract";
import { contracts } from "../contracts";
import { apiState } from "../state";
import { INTRODUCTION } from "./introduction";
import { MCP_ENDPOINT } from "./mcp-endpoint";
import { namedSchemas } from "./named-schemas";
import { operationOf, SECURITY_SCHEMES } from "./operation";
import { SOURCE_BEHAVIOUR } from "./source-behaviour";

/** A query's `true` arrives as text, but a caller thinks of it as a boolean. */
function isFlag(schema: unknown): boolean {
  return schema instanceof z.ZodPipe && schema.def.out instanceof z.ZodBoolean;
}

const override: ZodOpenApiOverride = ({ zodSchema, jsonSchema, io }) => {
  if (isFlag(zodSchema)) jsonSchema.type = "boolean";
  if (zodSchema instanceof z.ZodDefault && isFlag(zodSchema.def.innerType)) {
    jsonSchema.default = zodSchema.def.defaultValue;
  }
  // Replies may gain fields, which must not break a generated client.
  if (io === "output" && jsonSchema.additionalProperties === false) {
    delete jsonSchema.additionalProperties;
  }
  // These say no more than `integer` and `date-time` do.
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
  if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
  if (jsonSchema.format === "date-time") delete jsonSchema.pattern;
};

/** A name may be given to a schema that routes use only in an extended form, or as parameters. */
function dropUnused(schemas: Record<string, unknown>, document: object): void {
  const text = JSON.stringify(document);
  const unused = Object.keys(schemas).filter((name) => !text.includes(`/schemas/${name}"`));
  for (const name of unused) delete schemas[name];
  if (unused.length > 0) dropUnused(schemas, document);
}

function describeApi(url: string): JsonObject {
  const paths: ZodOpenApiPathsObject = {};
  for (const [name, contract] of Object.entries<Contract>(contracts)) {
    const operation = operationOf(name, contract);
    paths[contract.path] = { ...paths[contract.path], [contract.method.toLowerCase()]: operation };
  }
  const { version, description, license } = manifest;
  const document = createDocument(
    {
      openapi: "3.1.0",
      info: {
        title: "Toolcrib",
        version,
        description: [description, INTRODUCTION, MCP_ENDPOINT, SOURCE_BEHAVIOUR].join("\n\n"),
        license: { name: license, identifier: license },
      },
      servers: [{ url }],
      paths: Object.fromEntries(Object.entries(paths).sort(([a], [b]) => (a < b ? -1 : 1))),
      components: { schemas: namedSchemas(), securitySchemes: SECURITY_SCHEMES },
    },
    { override, allowEmptySchema: { custom: true, pipe: true, transform: true } },
  );
  dropUnused(document.components?.schemas ?? {}, document);
  return document as unknown as JsonObject;
}

/** The OpenAPI 3.1 document of every route that has a contract. */
export function openApiDocument(ctx: Platform): JsonObject {
  const state = apiState(ctx);
  state.openApiDocument ??= describeApi(publicUrl(ctx.config));
  return state.openApiDocument;
}
