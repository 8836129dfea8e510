import { z } from "zod";
import { decisionSchema } from "@/lib/execution/decide-approval";
import { MOST_WAITING, ownApprovalSchema, waitingCallSchema } from "@/lib/execution/own-approvals";
import { pageQuerySchema } from "@/lib/platform/page";
import { sourceNameSchema } from "@/lib/platform/schemas";
import { ownConnectionSchema } from "@/lib/sources/connections/own-connections";
import { contract } from "../contract";
import { listAuthorizations, revokeAuthorization } from "./authorizations";
import { createConnectLink } from "./connections";

const own = { access: ["user"], reach: {} } as const;
const byId = { ...own, params: z.object({ id: z.string().max(100) }) };
const bySource = { ...own, params: z.object({ name: sourceNameSchema }) };

export const getMe = contract({
  ...own,
  method: "GET",
  path: "/api/v1/me",
  summary: "Get the signed-in user, and the URL for their MCP client",
  reply: z.object({
    name: z.string(),
    email: z.string().optional(),
    tenantId: z.string(),
    userId: z.string(),
    mcpUrl: z.string(),
  }),
});

export const listMyApprovals = contract({
  ...own,
  method: "GET",
  path: "/api/v1/me/approvals",
  summary: `List up to ${MOST_WAITING} of the user's calls that wait, first those that are theirs to decide`,
  description:
    "They come from the user's MCP clients and from runs that a product started for them, and never from the playground.",
  reply: z.object({ items: z.array(waitingCallSchema), total: z.int() }),
});

export const getMyApproval = contract({
  ...byId,
  method: "GET",
  path: "/api/v1/me/approvals/{id}",
  summary: "Get one of the user's calls that asked for approval, also once it is over",
  reply: ownApprovalSchema,
});

export const decideMyApproval = contract({
  ...byId,
  method: "POST",
  path: "/api/v1/me/approvals/{id}",
  summary: "Confirm or decline a call that waits for the user",
  body: decisionSchema.omit({ user: true }),
  reply: ownApprovalSchema,
  failures: ["conflict", "run_expired"],
});

export const listMyConnections = contract({
  ...own,
  method: "GET",
  path: "/api/v1/me/connections",
  summary: "List the sources that the user may use and that need a connection",
  reply: z.object({ items: z.array(ownConnectionSchema) }),
});

export const createMyConnectLink = contract({
  ...bySource,
  method: "POST",
  path: "/api/v1/me/connections/{name}/link",
  summary: "Make the link with which the user connects to a source",
  reply: createConnectLink.reply,
  status: 201,
});

export const deleteMyConnection = contract({
  ...bySource,
  method: "DELETE",
  path: "/api/v1/me/connections/{name}",
  summary: "Disconnect the user's own account, and revoke its grant where the provider allows it",
  description:
    'This also deletes a credential that the product pushed for them. Under `per: "tenant"` a user can make a connection that is lacking, but cannot remove or replace one that works.',
  reply: ownConnectionSchema,
});

export const listMyAuthorizations = contract({
  ...own,
  method: "GET",
  path: "/api/v1/me/authorizations",
  summary: "List the MCP clients that the user has allowed, newest first",
  query: pageQuerySchema,
  reply: listAuthorizations.reply,
});

export const revokeMyAuthorization = contract({
  ...byId,
  method: "DELETE",
  path: "/api/v1/me/authorizations/{id}",
  summary: "End the tokens of one of the user's clients at once",
  reply: revokeAuthorization.reply,
});
