/** What holds across routes. The document opens with it, and the console's reference has a topic for each heading. */
export const INTRODUCTION = [
  "## Replies",
  "The console uses these same routes. Replies may gain fields. Every reply has an `X-Request-Id`, which is also on the request's log line and trace events.",

  "## Reading a listing",
  "A listing that takes `limit` and `cursor` answers a page at a time. Send its `nextCursor` back as `cursor`, with the same filters, until a reply has none.",

  "## Following a log",
  "The log of calls and the audit log can be followed. With `order=oldest` every page has a `nextCursor`, even an empty one. Keep asking with it, at any node, and you get each row once, also after a restore from a backup. A collector that stops between writing a page and saving its cursor gets that page again, so drop a row whose `id` and `at` you have seen.",

  "## Saving without overwriting",
  "A source, tool, version, policy, agent, operator, group, directory record or dataset has an `ETag`. It changes only when something that an operator can edit does, so a source's or a tool's outlasts a sync. The reply to a change carries the new one.",
  "Send `If-Match` with the tag that you read to make a change only if nobody else has, or `If-None-Match: *` to make it only if the record does not exist. Otherwise the answer is 412 `stale`. With neither header, a change overwrites what is there.",

  "## The webhook",
  "Toolcrib posts events to `TOOLCRIB_WEBHOOK_URL` as JSON with `id`, `event`, `at` and `data`, which holds ids and names but no arguments:",
  [
    "- `approval.requested` has `id`, `runId`, `tenantId`, `userId`, `toolId`, `version` and `approver`.",
    "- `approval.decided` has those, and `status`, `decidedBy`, `decidedVia` and `reason`.",
    "- `alert.raised` has `id`, `kind`, `subject` and `message`.",
    "- `connection.expired` has `id`, `source`, `tenantId` and, for a user's connection, `userId`.",
  ].join("\n"),
  "With `TOOLCRIB_WEBHOOK_SECRET`, an event's `Toolcrib-Signature` header is `sha256=` and the body's HMAC in hex. A user and password in the URL are sent as basic authentication. Anything but a 2xx within ten seconds is a failure, a redirect too. Delivery is tried eight times with the same body, so drop an event whose `id` you have seen.",
].join("\n\n");
