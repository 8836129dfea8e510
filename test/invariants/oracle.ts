// Who may use what, as the manual states it, written without the code under test.
import { CONDITIONS } from "./arbitraries";

const holds = (when: string | undefined, subject): boolean =>
  when === undefined || CONDITIONS[when](subject);

function passes(rule, subject): boolean {
  const { tenantId, plan, roles, scopes } = subject.principal;
  return (
    (rule.tenants?.includes(tenantId) ?? true) &&
    (rule.plans?.includes(plan) ?? true) &&
    (rule.roles?.some((role) => roles.includes(role)) ?? true) &&
    (rule.scopes?.every((scope) => scopes.includes(scope)) ?? true) &&
    holds(rule.when, subject)
  );
}

/** The run's subject under what the directory now says of its user. */
export function subjectNow({ facts, subject }) {
  const { principal } = subject;
  const capped = (field) => principal[field].filter((one) => facts?.[field].includes(one) ?? true);
  return {
    ...subject,
    principal: { ...principal, roles: capped("roles"), scopes: capped("scopes") },
  };
}

/** Whether today's rules let the run's user at the tool, whatever became of its versions. */
export function allows(run, { source, enabled, access }): boolean {
  const subject = subjectNow(run);
  const sourceAllows = source.access !== null && passes(source.access, subject);
  return enabled && sourceAllows && (access === null || passes(access, subject));
}

/** Where the run's agent puts a tool. The most specific entry that matches has the say. */
export function placeOf({ agent, subject }, id: string, sideEffect: string) {
  if (!agent) return "discoverable";
  const { direct, discoverable, fallback } = agent;
  if (id === direct.id) return holds(direct.when, subject) ? "direct" : "out";
  if (id.startsWith(discoverable.prefix)) {
    return holds(discoverable.when, subject) ? "discoverable" : "out";
  }
  return fallback && sideEffect === "read" ? "fallback" : "out";
}
