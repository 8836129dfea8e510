import type { Approver } from "@/lib/access/asker";
import type { Policy } from "@/lib/access/policy";
import { CLASSES, type ToolClass } from "@/lib/access/policy-terms";

export interface PolicyDraft {
  description: string;
  tools: string[];
  sideEffects: ToolClass[];
  approval: boolean | string;
  approver: Approver;
  allowIf: string;
}

/** What is offered for a source, or for all, that has destructive tools. */
export function destructivePolicy(source?: string | null): Policy {
  return { tools: [source ? `${source}.*` : "*"], sideEffects: ["destructive"], approval: true };
}

export function draftOf(policy: Policy): PolicyDraft {
  const { description = "", tools, sideEffects = [...CLASSES] } = policy;
  const { approval = false, approver = "operator", allowIf = "" } = policy;
  return { description, tools, sideEffects, approval, approver, allowIf };
}

/** Leaves out what is at its default. */
export function policyOf(draft: PolicyDraft): Policy {
  const { description, tools, approval, approver, allowIf } = draft;
  const sideEffects = CLASSES.filter((one) => draft.sideEffects.includes(one));
  return {
    description: description.trim() || undefined,
    tools,
    sideEffects: sideEffects.length < CLASSES.length ? sideEffects : undefined,
    approval: approval === false ? undefined : approval,
    approver: approval !== false && approver === "user" ? approver : undefined,
    allowIf: allowIf.trim() ? allowIf : undefined,
  };
}
