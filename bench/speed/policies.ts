// One read at a time through a node with many policies, in turns with a node that has none. A call
// evaluates only the policies that cover its tool. Where all of them do, that is 400 conditions,
// and there is no target.
import { against, mediansInTurns, printHeading, printRow, target } from "../measure";
import { callOf, send, startRun } from "./http";
import { withBackends } from "./with-backends";

const POLICIES = 200;
const TURNS = 2000;

/** `covering` of them apply to the called tool, each with two conditions that no other has. */
function policiesOf(covering: number): object {
  const policies = Array.from({ length: POLICIES }, (_, at) => [
    `policy-${at}`,
    {
      tools: [at < covering ? "http.*" : `*.other_${at}_*`],
      allowIf: `principal.tenantId != "barred-${at}"`,
      approval: `tool.class == "destructive" || principal.userId == "watched-${at}"`,
    },
  ]);
  return Object.fromEntries(policies);
}

export function benchPolicies(): Promise<void> {
  return withBackends((plain) =>
    withBackends(async (guarded) => {
      const calls = [];
      for (const node of [plain, guarded]) {
        const call = callOf(node, await startRun(node), "http.instant");
        calls.push(() => send(call));
      }
      printHeading("Policies that cover the tool", "No policies, ms", `${POLICIES} policies, ms`);
      for (const covering of [0, 5, POLICIES]) {
        await guarded.admin.ok("POST", "config/apply", { policies: policiesOf(covering) });
        const [none = 0, many = 0] = await mediansInTurns(TURNS, calls);
        printRow(covering, none.toFixed(2), against(many, none, 2));
        target(covering === POLICIES || many <= 1.15 * none, `${covering} covering within 1.15×`);
      }
    }),
  );
}
