/** For whoever writes an MCP client. The endpoint and its sign-in have no contracts to describe them. */
export const MCP_ENDPOINT = [
  "## The MCP endpoint",
  "`/api/mcp` serves MCP over Streamable HTTP, and any node can take any request. Its bearer is a run token, a personal key, a JWT, or a token from Toolcrib's sign-in. All but the first get a run that Toolcrib starts, and replaces when it expires, after `tool_version_revoked`, and at a search once the user's tools or limits have changed. That run's approvals and kept results stay within the user's reach. A request with no `MCP-Protocol-Version` counts as 2025-03-26. What a revision does not know, such as resource links before 2025-06-18, is sent as text.",

  "`tools/list` gives the meta-tools and the agent's direct tools, whose schemas are in a form that model providers take. So `$filter` is listed as `_filter`, and a call may use either name. No output schema is listed in a run with `result_tokens`, or for a tool whose overlay has a `select`. At 2026-07-28 the list may be cached for a minute.",

  "A failure or `approval_required` is an `isError` result with JSON text. A direct tool takes its idempotency key as `toolcrib/idempotency-key` in `_meta`. A result's `_meta` has `toolcrib/call` and, where they apply, `toolcrib/replayed` and the id of the kept result as `toolcrib/result`. A page's has `toolcrib/nextOffset`. A call with a `progressToken` is told its backend's progress.",

  "## MCP: questions and cancellation",
  "A call may ask its user for a connection, then for a confirmation, and then whatever its backend asks, in at most ten rounds. It asks only in the modes of elicitation that the client declares, and an empty declaration means forms. Declining a confirmation denies the call, and dismissing it leaves it pending. Once the user agrees to open a link, the call waits up to 40 seconds for them. If the client cannot be asked, the link is in the result, as `approvalUrl` or `details.connectUrl`.",

  "At 2026-07-28 a question is an `input_required` result. Repeat the call within ten minutes, with the answers and its `requestState`. A state that has expired, or is for another caller, tool or arguments, gets error -32602. Before that revision, a question is an `elicitation/create` on the call's own stream. Send back the `Mcp-Session-Id` from `initialize`, which carries the modes that you declared and is no credential. An answer has at most 256 KiB, and a caller may send 600 answers and cancellations a minute. A client whose `User-Agent` is `node` and that has not signed in must answer a `ping` while it asks, or the question is cancelled after 15 seconds. If yours blocks its thread to ask, set another `User-Agent`.",

  "To cancel a call, close its request at 2026-07-28, and before that send `notifications/cancelled`. A write that has been sent then ends as `outcome_unknown`, and one that has not leaves its key and approval free. Before 2026-07-28, a write outlives a connection that is merely lost, and a retry with its key gets the result. Clients that send no session id should not share a user: their request ids collide, so one's cancellation may stop another's call.",

  "## MCP: signing in",
  "With `TOOLCRIB_MCP_SIGN_IN`, a client finds the authorization server from the endpoint's 401 and uses the authorization code grant with PKCE `S256`. It registers at `/api/oauth/register`, or its id is the https URL of a metadata document. That is fetched within five seconds, with no redirects, and kept for between five minutes and a day. Either has at most 16 KiB and 20 redirect URIs, which are https, http to loopback, or an app's own scheme. They must match exactly, except for a loopback port. A registration lapses after seven days if no user allows it. `resource` is the endpoint's URL, its origin, or left out. Whatever `scope` is asked for, the token opens only `/api/mcp`.",

  "A code lasts a minute. A code or a refresh token works once, and using it again ends every token that came from the same consent, as does revoking one. So never refresh twice at once. A client that loses the answer to a refresh must have its user sign in again.",
].join("\n\n");
