// A user's own page, and the clients that users have allowed.
import { allowClient } from "@/test/support/signed-in-user";
import { ADMINS, type Expectation, open, PRODUCTS, READERS } from "./expectation";
import type { CallerName, World } from "./world";

const USER: CallerName[] = ["user"];
const ADA = { tenantId: "acme", userId: "ada" };

export const OF_USERS: Record<string, Expectation> = {
  getMe: open(USER, () => ["me"]),
  listMyApprovals: open(USER, () => ["me/approvals"]),
  getMyApproval: open(USER, (t) => [`me/approvals/${t.approval}`]),
  decideMyApproval: {
    ...open(USER, (_, id) => [`me/approvals/${id}`, { decision: "deny" }]),
    ready: async ({ admin }) =>
      (await (await admin.startRun(ADA)).call("ours.refund")).body.approvalId,
  },
  listMyConnections: open(USER, () => ["me/connections"]),
  createMyConnectLink: open(USER, (t) => [`me/connections/${t.linked}/link`]),
  deleteMyConnection: open(USER, (t) => [`me/connections/${t.linked}`]),
  listMyAuthorizations: open(USER, () => ["me/authorizations"]),
  revokeMyAuthorization: {
    ...open(USER, (_, { id }) => [`me/authorizations/${id}`]),
    ready: ({ node }) => allowClient(node, ADA),
  },
  listAuthorizations: {
    ...open(
      [...READERS, ...PRODUCTS],
      () => ["authorizations"],
      (t) => [`authorizations?tenant=${t.tenant}`],
    ),
    cuts: true,
  },
  revokeAuthorization: {
    ...open([...ADMINS, ...PRODUCTS], (t) => [`authorizations/${t.authorization}`]),
    async ready({ node }: World, _, things) {
      things.authorization = (await allowClient(node, ADA)).id;
    },
  },
};
