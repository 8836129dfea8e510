import type { Bounds, Contract, Noun } from "../contract";

const MUST_BE: Record<Noun, string> = {
  source: "one of their sources",
  tool: "a tool of their sources",
  pointedTool: "a tool of their sources, or one that the tool already points at",
  tenant: "one of their tenants",
  principalToken: "that of a user of their tenants",
  run: "a run in their reach",
  ownRun: "a run that they started in the console",
  loggedRun: "a run in their reach, or one with a logged call of their tools",
  approval: "an approval in their reach",
  authorization: "a client of a user of their tenants",
  inboxItem: "an item that is about their sources alone",
};

function quoted(field: string): string {
  return `\`${field.slice(field.indexOf(".") + 1)}\``;
}

function wordsFor(bounds: Bounds | undefined): string {
  if (!bounds) return "Refused.";
  const { names = {}, only = {}, sessionOnly, narrows } = bounds;
  const sentences = [
    ...(sessionOnly ? ["Only in a console session, and not with a key."] : []),
    ...Object.entries(names).map(([field, noun]) => `${quoted(field)} must be ${MUST_BE[noun]}.`),
    ...Object.entries(only).map(([field, values]) =>
      values.length > 0
        ? `${quoted(field)} must be ${values.map((value) => `\`${value}\``).join(" or ")}.`
        : `${quoted(field)} must be left out.`,
    ),
    ...(narrows ? ["What is beyond their reach is left out."] : []),
  ];
  return sentences.join(" ") || "Open.";
}

/** A paragraph for each kind of limited caller that could use the route without its limit. */
export function reachInWords({ access, reach }: Contract): string | undefined {
  if (access.includes("public") || access.includes("user")) return undefined;
  return [
    `Owners, and admin keys with \`sources\`: ${wordsFor(reach.sources)}`,
    ...(access.includes("service")
      ? [`Service keys with \`tenants\`: ${wordsFor(reach.tenants)}`]
      : []),
  ].join("\n\n");
}
