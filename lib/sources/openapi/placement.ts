export type ParameterLocation = "path" | "query" | "header" | "cookie";

/** OpenAPI's styles, Swagger's `tsv` as `tabDelimited`, and `json` for a value sent as JSON text. */
export type Style =
  | "simple"
  | "label"
  | "matrix"
  | "form"
  | "spaceDelimited"
  | "pipeDelimited"
  | "tabDelimited"
  | "deepObject"
  | "cookie"
  | "json";

export type Serialization = { style: Style; explode: boolean; allowReserved?: boolean };

export type ParameterPlacement = Serialization & { in: ParameterLocation; name: string };

/** How one field of a form or multipart body differs from the default. */
export type FieldEncoding = { serialization?: Serialization; contentType?: string; file?: boolean };

export type BodyPlacement = {
  in: "body";
  mediaType: string;
  /** `text` is sent as it is; `bytes` may also be a data URL; `sequence` is a JSON value a line. */
  format: "json" | "sequence" | "form" | "multipart" | "text" | "bytes";
  fields?: Record<string, FieldEncoding>;
  /** Multipart fields with no type, and which values of each are files. Any other is itself. */
  untyped?: Record<string, "strings" | "dataUrls">;
};

/** One argument that is the whole query. */
export type QueryStringPlacement = {
  in: "querystring";
  format: "json" | "form" | "text";
  fields?: Record<string, FieldEncoding>;
};

/** How an argument is put on the wire: an entry of a binding's `arguments`. */
export type Placement = ParameterPlacement | QueryStringPlacement | BodyPlacement;
