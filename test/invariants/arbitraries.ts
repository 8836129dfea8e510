import fc from "fast-check";

// Small pools, so that random rules, users and requests meet often.
const VERBS = ["list", "get", "create", "cancel", "export"];
const NOUNS = ["refund", "invoice", "customer", "ticket", "payout", "coupon"];
const EXTRAS = [
  "overdue",
  "monthly",
  "archived",
  "refunds",
  "refunt",
  "invoicing",
  "发票",
  "urgent",
];
const ROLES = ["support", "finance"];
const SCOPES = ["read", "write"];
const TENANTS = ["north", "south"];

export const SOURCES = ["alpha", "beta"];

const some = (pool: string[]) => fc.subarray(pool, { minLength: 1 });
const oneOf = <Value>(pool: Value[]) => fc.constantFrom(...pool);

export const words = fc
  .array(oneOf([...VERBS, ...NOUNS, ...EXTRAS]), { minLength: 1, maxLength: 4 })
  .map((chosen) => chosen.join(" "));

export const query = fc.oneof(
  words,
  fc.tuple(words, words).map((parts) => parts.join(" and then ")),
  // Misspelt and unfinished words are corrected from a vocabulary, which could leak.
  words.map((text) => text.replace(/[aeiou](?=\w{2})/, "")),
  words.map((text) => text.slice(0, -2) || text),
);

/** Letter pairs stand in for meaning, which is enough to bring the second ranker into play. */
export function vectorOf(text: string): number[] {
  const vector = Array.from({ length: 64 }, () => 0.01);
  for (let at = 1; at < text.length; at++) {
    vector[(text.charCodeAt(at - 1) * 31 + text.charCodeAt(at)) % 64] += at % 2 ? 1 : 0.9;
  }
  return vector;
}

export const toolName = fc.tuple(oneOf(VERBS), oneOf(NOUNS)).map((parts) => parts.join("_"));

export const toolContent = fc.record({
  description: words,
  inputSchema: fc.subarray(["id", "note"]).map((names) => ({
    type: "object",
    properties: Object.fromEntries(names.map((name) => [name, { type: "string" }])),
  })),
  annotations: oneOf([{ readOnlyHint: true }, { readOnlyHint: false }, { destructiveHint: true }]),
});

export const tools = fc.uniqueArray(
  fc.tuple(toolName, toolContent).map(([name, content]) => ({ name, ...content })),
  { minLength: 3, maxLength: 6, selector: (tool) => tool.name },
);

export const card = fc.record(
  {
    job: words,
    domain: oneOf(["money", "people"]),
    phrases: fc.array(words, { maxLength: 2 }),
    synonyms: fc.array(words, { maxLength: 2 }),
    notFor: fc.array(words, { maxLength: 2 }),
  },
  { requiredKeys: [] },
);

/** Each condition with what it should come to. The last one throws without a `context.tier`. */
export const CONDITIONS = {
  'principal.plan == "pro"': ({ principal }) => principal.plan === "pro",
  '"finance" in principal.roles': ({ principal }) => principal.roles.includes("finance"),
  "context.tier > 1": ({ context }) => context.tier > 1,
};

const condition = oneOf(Object.keys(CONDITIONS));

export const rule = fc.oneof(
  { weight: 3, arbitrary: fc.constant({ everyone: true }) },
  fc.record({ tenants: some(TENANTS) }),
  fc.record({ roles: some(ROLES) }),
  fc.record({ scopes: some(SCOPES) }),
  fc.record({ plans: fc.constant(["pro"]), roles: some(ROLES) }),
  fc.record({ when: condition }),
  fc.constant(null),
);

export const runRequest = fc.record({
  principal: fc.record({
    tenantId: oneOf(TENANTS),
    plan: oneOf(["free", "pro"]),
    roles: some(ROLES),
    scopes: some(SCOPES),
  }),
  context: oneOf([{}, { tier: 1 }, { tier: 2 }]),
});

/** `pick` chooses among the tools or runs that exist when the step is taken. */
const step = <Kind extends string, Fields extends object>(
  kind: Kind,
  fields: { [Name in keyof Fields]: fc.Arbitrary<Fields[Name]> },
) => fc.record({ kind: fc.constant(kind), pick: fc.nat(100), ...fields });

export const at = <Item>(list: Item[], pick: number): Item => list[pick % list.length];

const CHANGES = [
  step("add", { name: toolName, content: toolContent }),
  step("rewrite", { content: toolContent }),
  step("reword", { description: words }),
  step("remove", {}),
  step("sourceRule", { access: rule }),
  step("toolRule", { access: rule }),
  step("enable", { enabled: fc.boolean() }),
  step("card", { card }),
  step("revoke", {}),
  step("directory", {
    facts: fc.record({ roles: fc.subarray(ROLES), scopes: fc.subarray(SCOPES) }),
  }),
];

export const scenario = fc.record({
  sources: fc.tuple(...SOURCES.map(() => fc.record({ tools, access: rule }))),
  runs: fc.array(runRequest, { minLength: 2, maxLength: 2 }),
  queries: fc.array(query, { minLength: 2, maxLength: 2 }),
  steps: fc.array(fc.oneof(...CHANGES, step("start", { request: runRequest })), {
    minLength: 6,
    maxLength: 10,
  }),
});

const perhapsWhen = fc.option(condition, { nil: undefined, freq: 2 });

/** One tool upfront, one glob to search in, and perhaps every read as a fallback. */
const agent = fc.record({
  direct: fc.record({ pick: fc.nat(100), when: perhapsWhen }),
  discoverable: fc.record({ prefix: oneOf(["", "", "alpha.", "beta.get_"]), when: perhapsWhen }),
  fallback: fc.boolean(),
});

const start = step("start", { request: runRequest, agent: fc.option(agent, { freq: 2 }) });

/** Every tool gets one before the first run. `other` picks the tool that its card points to. */
const settings = fc.record({
  card: fc.option(card, { freq: 3 }),
  other: fc.nat(100),
  access: fc.option(rule, { freq: 2 }),
});

/** With no server to wait for, a scenario can afford agents, reviews, outages and more steps. */
export const coreScenario = fc.record({
  sources: fc.tuple(
    ...SOURCES.map(() =>
      fc.record({ tools, access: rule, review: oneOf(["none", "none", "changes"]) }),
    ),
  ),
  settings: fc.array(settings, { minLength: 12, maxLength: 12 }),
  runs: fc.array(start, { minLength: 2, maxLength: 2 }),
  queries: fc.array(query, { minLength: 4, maxLength: 4 }),
  steps: fc.array(
    fc.oneof(
      ...CHANGES,
      step("revert", {}),
      step("replace", { other: fc.nat(100) }),
      step("deprecate", { isPastSunset: fc.boolean() }),
      step("outage", { down: fc.boolean() }),
      start,
    ),
    { minLength: 8, maxLength: 14 },
  ),
});

export type CoreScenario = typeof coreScenario extends fc.Arbitrary<infer Value> ? Value : never;
export type Scenario = typeof scenario extends fc.Arbitrary<infer Value> ? Value : never;
