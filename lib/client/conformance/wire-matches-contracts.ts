// Compiled and never run or published: the type check fails here if wire.ts drifts from the server.
import type { z } from "zod";
import type * as approvals from "@/lib/api/contracts/approvals";
import type * as connections from "@/lib/api/contracts/connections";
import type { callTool, readResult, searchTools, startRun } from "@/lib/api/contracts/runs";
import type * as wire from "../index.js";

/** JSON values are `unknown` on our side, so that callers can pass their own interfaces' values. */
type Fields<Body> = Omit<Body, "arguments" | "context" | "input">;
type Sent<Contract extends { body: z.ZodType }> = z.input<Contract["body"]>;
type Received<Contract extends { reply: z.ZodType }> = z.output<Contract["reply"]>;
type Fits<Narrow extends Wide, Wide> = Narrow;

export type Requests = [
  Fits<Fields<wire.RunRequest>, Fields<Sent<typeof startRun>>>,
  Fits<keyof wire.RunRequest, keyof Sent<typeof startRun>>,
  Fits<keyof wire.Limits, keyof NonNullable<Sent<typeof startRun>["limits"]>>,
  Fits<keyof NonNullable<Sent<typeof startRun>["limits"]>, keyof wire.Limits>,
  Fits<wire.SearchRequest, Sent<typeof searchTools>>,
  Fits<keyof wire.SearchRequest, keyof Sent<typeof searchTools>>,
  Fits<Fields<wire.CallRequest>, Fields<Sent<typeof callTool>>>,
  Fits<keyof wire.CallRequest, keyof Sent<typeof callTool>>,
  Fits<wire.ReadRequest, Sent<typeof readResult>>,
  Fits<keyof wire.ReadRequest, keyof Sent<typeof readResult>>,
  Fits<wire.PushedConnection, Sent<typeof connections.putTenantConnection>>,
  Fits<Sent<typeof connections.putTenantConnection>, wire.PushedConnection>,
  Fits<
    keyof NonNullable<Sent<typeof connections.putTenantConnection>["oauth"]>,
    keyof wire.OAuthProvider
  >,
  Fits<keyof wire.ConnectionQuery, keyof z.input<typeof connections.listConnections.query>>,
  Fits<wire.Decision, Sent<typeof approvals.decideApproval>>,
  Fits<keyof wire.Decision, keyof Sent<typeof approvals.decideApproval>>,
  Fits<keyof wire.ApprovalQuery, keyof z.input<typeof approvals.listApprovals.query>>,
];

export type Replies = [
  Fits<Received<typeof approvals.listApprovals>, wire.ApprovalPage>,
  Fits<Received<typeof startRun>, wire.StartedRun>,
  Fits<Received<typeof searchTools>, wire.SearchReply>,
  Fits<Received<typeof callTool>, wire.CallReply>,
  Fits<keyof wire.Answered, keyof Extract<Received<typeof callTool>, { result: unknown }>>,
  Fits<Received<typeof readResult>, wire.ResultPage>,
  Fits<keyof wire.ResultPage, keyof Received<typeof readResult>>,
  Fits<Received<typeof connections.confirmConnection>, wire.Connection & { source: string }>,
  Fits<Received<typeof connections.listConnections>, wire.ConnectionPage>,
  Fits<Received<typeof connections.createConnectLink>, wire.ConnectLink>,
];
