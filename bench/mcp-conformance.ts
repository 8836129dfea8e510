// The official MCP conformance suite, run against /api/mcp and its authorization server.
//   npm run bench:mcp-conformance            on a node of its own
//   npm run bench:mcp-conformance -- URL     the endpoint of a running node, with TOOLCRIB_ADMIN_KEY set
// The suite's tools sit on a real backend of the same revision and are called through Toolcrib, by
// way of `relay.ts`. `scenarios.ts` says which scenarios and checks are left out or fail on
// purpose, and why. Those of the tasks and skills extensions are not run.
import { apiAt } from "@/test/support/api";
import { startIdentityProvider } from "@/test/support/identity-provider";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { startRealNode } from "@/test/support/real-node";
import { authorizationChecks } from "./mcp-conformance/authorization";
import { startRelay } from "./mcp-conformance/relay";
import {
  departure,
  INAPPLICABLE_CHECKS,
  inapplicable,
  SUITE_TOOLS,
} from "./mcp-conformance/scenarios";
import { type Check, checksOf, serverScenarios } from "./mcp-conformance/suite";

const NAME = "conformance";
/** The last revision of each era, with a backend that speaks it. */
const ERAS = [
  { revision: "2025-11-25", protocol: "sessions" },
  { revision: "2026-07-28", protocol: "modern" },
] as const;

type Outcome = "passed" | "failed" | "departs" | "inapplicable";

function faultsIn(checks: Check[]): string[] {
  if (!checks.some(({ status }) => status !== "SKIPPED")) return ["no check ran"];
  return checks
    .filter(({ status }) => !["SUCCESS", "INFO", "SKIPPED"].includes(status))
    .filter(({ id }) => !INAPPLICABLE_CHECKS.test(id))
    .map(({ id, errorMessage }) => `${id}: ${errorMessage}`);
}

function report(scenario: string, faults: string[], reason?: string): Outcome {
  const purpose = faults.every(departure) ? departure(faults[0] ?? "") : undefined;
  const fault = purpose ? "departs" : "failed";
  const outcome = reason ? "inapplicable" : faults.length > 0 ? fault : "passed";
  const why = reason ?? purpose ?? faults.join("; ");
  console.log(`${outcome.padEnd(13)}${scenario.padEnd(48)}${why}`);
  return outcome;
}

function sumUp(what: string, outcomes: Outcome[]): void {
  const count = (outcome: Outcome): number => outcomes.filter((one) => one === outcome).length;
  const [passed, failed] = [count("passed"), count("failed")];
  const others = `${count("inapplicable")} do not apply`;
  console.log(`${what}: ${passed} of ${passed + failed + count("departs")} passed; ${others}.\n`);
  if (failed > 0 || passed === 0) process.exitCode = 1;
}

async function score(url: string, adminKey: string): Promise<void> {
  const admin = apiAt(url, adminKey);
  const scenarios = await serverScenarios();
  for (const { revision, protocol } of ERAS) {
    const backend = await startMcpBackend(Object.values(SUITE_TOOLS), { protocol });
    await admin.addSource(NAME, { type: "mcp", url: backend.url, access: { tenants: [NAME] } });
    await admin.ok("PUT", `agents/${NAME}`, { tools: [`${NAME}.*`] });
    const { token } = await admin.startRun({ tenantId: NAME }, { agent: NAME });
    const relay = await startRelay(new URL("/api/mcp", url), token, `${NAME}__`);

    const outcomes: Outcome[] = [];
    for (const [scenario, revisions] of scenarios) {
      if (!revisions.includes(revision)) continue;
      const reason = inapplicable(scenario);
      const args = [
        "server",
        "--url",
        relay.url,
        "--scenario",
        scenario,
        "--spec-version",
        revision,
      ];
      const faults = reason ? [] : faultsIn(await checksOf(args));
      // The suite takes any text for an answer, even one of our own refusals.
      const tool = /^(tools-call|elicit|input)/.test(scenario) && SUITE_TOOLS[scenario];
      if (tool && !backend.calls.some(({ name }) => name === tool.name)) {
        faults.push("the call did not reach the backend");
      }
      outcomes.push(report(scenario, faults, reason));
    }
    sumUp(revision, outcomes);

    await admin.ok("DELETE", `agents/${NAME}`);
    await admin.ok("DELETE", `sources/${NAME}`);
    relay.close();
    await backend.close();
  }
}

const [given] = process.argv.slice(2);
if (given) await score(given, process.env.TOOLCRIB_ADMIN_KEY ?? "");
else {
  const provider = await startIdentityProvider();
  const node = await startRealNode(provider.env);
  try {
    await score(node.url, node.adminKey);
    const checks = await authorizationChecks(node.url);
    sumUp(
      "Sign-in",
      checks.map((check) => report(check.id, faultsIn([check]))),
    );
  } finally {
    await Promise.all([node.remove(), provider.stop()]);
  }
}
