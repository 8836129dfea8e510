export interface Schema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  format?: string;
  const?: unknown;
  enum?: unknown[];
  default?: unknown;
  minimum?: number;
  maximum?: number;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  propertyNames?: Schema;
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
}

export type Content = Record<string, { schema: Schema }>;

export interface Operation {
  method: string;
  path: string;
  operationId: string;
  summary: string;
  /** Its contract's, and then its reach, in a paragraph for each kind of limit. */
  description?: string;
  tags: string[];
  security: Record<string, string[]>[];
  parameters?: {
    name: string;
    in: string;
    required?: boolean;
    description?: string;
    schema: Schema;
  }[];
  requestBody?: { content: Content };
  responses: Record<string, { description: string; content: Content }>;
}

/** As much of OpenAPI as our own document uses. */
export interface ApiDocument {
  info: { description: string };
  paths: Record<string, Record<string, Omit<Operation, "method" | "path">>>;
  components: {
    schemas: Record<string, Schema>;
    securitySchemes: Record<string, { description: string }>;
  };
}

export function schemesOf({ security }: Operation): string[] {
  return security.flatMap((one) => Object.keys(one));
}

export function schemaIn(content: Content | undefined): Schema | undefined {
  return Object.values(content ?? {})[0]?.schema;
}

/** The parameters of one place, as the fields of an object. */
export function parametersIn({ parameters = [] }: Operation, place: string): Schema {
  const found = parameters.filter((parameter) => parameter.in === place);
  return {
    properties: Object.fromEntries(
      found.map(({ name, description, schema }) => [name, { description, ...schema }]),
    ),
    required: found.flatMap(({ name, required }) => (required ? name : [])),
  };
}
