/** What a backend's author needs to know of how a source is read and called. */
export const SOURCE_BEHAVIOUR = [
  "## How an OpenAPI source is read and called",
  "Of an OpenAPI spec, operations that share an `operationId` all get their method and path added, and parameters that share a name get their location, as in `id_path`. Configured headers and cookies, the spec's API keys and headers such as `Authorization` and `Accept` are never arguments. Inputs lose `readOnly` properties, examples are dropped, and `oneOf` becomes `anyOf` where its branches can overlap. A schema over its size limit loses its deepest optional properties, which can still be sent. A tool has an output schema only if every 2xx response is the same JSON object. A file of the spec that is missing costs only the operations that need it, while one that times out or gets a 401, a rate limit or a 5xx fails the sync.",

  "Of the bodies that an operation offers, the first of these is used: JSON, a form, multipart, JSON Lines, text such as XML, and bytes. A file is given as its text, or as `data:image/png;name=logo.png;base64,…`. An argument that could not arrive as it is, such as `..` in a path, gets `invalid_arguments`. Every method but GET and HEAD carries an `Idempotency-Key`. GET and HEAD follow up to five redirects, and one to another origin carries no credential, header argument or `Toolcrib-Context`. For other methods the redirect is the answer.",

  "An API's JSON comes back as its exact text, and also as `structuredContent` if it is an object. PNG, JPEG, GIF and WebP come as an image, and other bytes as a resource. An error status is a `tool_error`, but a 502, a 504, a timeout or a lost connection is `outcome_unknown` for a write and `backend_unavailable` for a read. A 401, 425, 429 or rate-limiting 403 says that the API did nothing, so the call's idempotency key and approval can be used again. A 408 or 503 frees them only for a read.",

  "## How an MCP source is read and called",
  "An MCP server's names and schemas come in as it wrote them, except that a schema which is unusable only for its older dialect is rewritten as JSON Schema 2020-12. A call is sent again only if it cannot have run, as when the server has forgotten its session. Redirects are followed only within the server's origin. When a tool needs its user to open a link first (error -32042), a caller who cannot be asked gets a `tool_error` with the links in `structuredContent.data.elicitations`.",

  "A server of 2025 keeps its request open while its user answers a question, so a write is `outcome_unknown` if that node stops. Over stdio and legacy SSE a question names no call, so it is relayed only if its session has served no other user and has one call at work.",
].join("\n\n");
