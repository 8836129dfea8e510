import { expect, test } from "vitest";
import { matcherOf } from "./near-tool";

test.each(["issueEditIssue", "repoGetAllCommits", "orgListUserOrgs", "refunds_list"])(
  "%s is matched without any one of its letters but the first",
  (name) => {
    const slips = [...name].map((_, at) => name.slice(0, at) + name.slice(at + 1)).slice(1);
    expect(slips.filter((slip) => !matcherOf(slip)(name))).toEqual([]);
  },
);

test.each([
  ["issueEditIsuse", "issueEditIssue", true],
  ["issueEditIssues", "issueEditIssue", true],
  ["editIssue", "issueEditIssue", true],
  ["issueEditComment", "issueEditIssue", false],
  ["issueEditIssueLabel", "issueEditIssue", false],
  ["issueEditIssue", "issueEditIssueLabel", false],
  ["repoGetTopics", "repoSetTopics", false],
  ["repogettopics", "repoSetTopics", false],
  ["repoLockIssue", "repoUnlockIssue", false],
])("%s for %s: %s", (written, name, isNear) => {
  expect(matcherOf(written)(name)).toBe(isNear);
});
