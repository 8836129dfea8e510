// The part of the wire that a product reads and sends to have its users decide.
import type { Approver, Arguments, Principal, Tool } from "./wire.js";

export interface Approval {
  id: string;
  status: "pending" | "approved" | "denied" | "used" | "expired";
  approver: Approver;
  runId: string;
  callId: string;
  tenantId: string;
  userId: string;
  toolId: string;
  version: number;
  /** The tool's, at that version. */
  description: string;
  /** Only an admin key is told `unknown`, which counts as `write`. */
  sideEffect: Tool["sideEffect"] | "unknown";
  /** As they will be sent. A service key gets them while it is pending or approved. */
  arguments: Arguments | null;
  decidedAs: Approver | null;
  /** `user:TENANT/USER`. A service key is not told which operator decided, or why. */
  decidedBy: string | null;
  /** The key that relayed the user's decision. */
  decidedVia: string | null;
  decidedAt: string | null;
  reason: string | null;
  createdAt: string;
  expiresAt: string;
}

export interface ApprovalQuery {
  tenant?: string;
  user?: string;
  status?: Approval["status"];
  approver?: Approver;
  limit?: number;
  cursor?: string;
}

export interface ApprovalPage {
  items: Approval[];
  total: number;
  nextCursor?: string;
}

export interface Decision {
  decision: "approve" | "deny";
  /** Up to 1,000 characters. The model is told a user's reason to deny. */
  reason?: string;
  /** Whose decision it is. Without it, an admin key decides as an operator. */
  user?: Pick<Principal, "tenantId" | "userId">;
}
