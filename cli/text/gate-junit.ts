import { create, type XMLElement } from "xmlbuilder";
import type { Report, Result, StageReport } from "@/lib/gate/report";
import { measuredOf } from "@/lib/gate/stages";

type TestCase = Pick<Result, "title" | "status" | "reason">;

/**
 * The stage's own verdict, then its cases. A miss that the thresholds tolerate is no failure, or a
 * CI server would fail a build that the gate passed.
 */
function testCasesOf({ stage, status, reason, results }: StageReport): TestCase[] {
  const cases = results.map(
    (result): TestCase =>
      result.status === "failed" && status !== "failed"
        ? { ...result, status: "passed", reason: `Within the threshold: ${result.reason}` }
        : result,
  );
  return [{ title: `The ${stage} stage`, status, reason }, ...cases];
}

function countsOf(cases: TestCase[]): object {
  const count = (wanted: TestCase["status"]): number =>
    cases.filter(({ status }) => status === wanted).length;
  return { tests: cases.length, failures: count("failed"), errors: 0, skipped: count("skipped") };
}

function addSuite(root: XMLElement, stage: StageReport): void {
  const cases = testCasesOf(stage);
  const suite = root.ele("testsuite", { name: stage.stage, ...countsOf(cases) });
  const properties = suite.ele("properties");
  for (const [name, value] of measuredOf(stage.metrics))
    properties.ele("property", { name, value });
  for (const { title, status, reason = "" } of cases) {
    const element = suite.ele("testcase", { classname: stage.stage, name: title });
    if (status === "failed") element.ele("failure", { message: reason }, reason);
    else if (status === "skipped") element.ele("skipped", { message: reason });
    else if (reason) element.ele("system-out", {}, reason);
  }
}

export function gateJunit({ name, stages }: Report): string {
  const root = create(
    "testsuites",
    { encoding: "UTF-8" },
    {},
    { invalidCharReplacement: "\uFFFD" },
  );
  root.att({ name, ...countsOf(stages.flatMap(testCasesOf)) });
  for (const stage of stages) addSuite(root, stage);
  return `${root.end({ pretty: true })}\n`;
}
