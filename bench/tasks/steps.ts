// Each tool that the tasks use: how the model asks for it, and what it needs of the result.
// These were fixed before the first run. Rewording one to improve a figure would void the benchmark.

export interface Step {
  tool: string;
  /** The first search, and its rewording. */
  searches: [string, string];
  /** JMESPath for what the task needs. Without it the result is text. */
  needs?: string;
  /** Every item or line matters, so a part of the result is never enough. */
  needsAll?: true;
}

export const STEPS = {
  myRepositories: {
    tool: "userCurrentListRepos",
    searches: ["list my repositories", "repositories that the authenticated user owns"],
    needs: "[].name",
    needsAll: true,
  },
  findRepositories: {
    tool: "repoSearch",
    searches: ["find a repository by keyword", "search repositories"],
    needs: "data[].{name: name, owner: owner.login, description: description}",
    needsAll: true,
  },
  whoAmI: {
    tool: "userGetCurrent",
    searches: ["who am I signed in as", "get the authenticated user"],
    needs: "{login: login}",
  },
  issues: {
    tool: "issueListIssues",
    searches: ["list the open issues of a repository", "list a repository's issues"],
    needs: "[].{number: number, title: title, labels: labels[].name}",
    needsAll: true,
  },
  openIssue: {
    tool: "issueCreateIssue",
    searches: ["open a new issue", "create an issue in a repository"],
    needs: "{number: number}",
  },
  closeIssue: {
    tool: "issueEditIssue",
    searches: ["close an issue", "edit an issue's state"],
    needs: "{number: number, state: state}",
  },
  assignIssue: {
    tool: "issueEditIssue",
    searches: ["assign an issue to a user", "edit an issue's assignees"],
    needs: "{number: number, assignees: assignees[].login}",
  },
  comments: {
    tool: "issueGetComments",
    searches: ["read the comments on an issue", "list all comments of an issue"],
    needs: "[].{author: user.login, body: body}",
    needsAll: true,
  },
  comment: {
    tool: "issueCreateComment",
    searches: ["comment on an issue", "add a comment to an issue"],
    needs: "{id: id}",
  },
  labels: {
    tool: "issueListLabels",
    searches: ["list the labels of a repository", "get all of a repository's labels"],
    needs: "[].{id: id, name: name}",
    needsAll: true,
  },
  addLabel: {
    tool: "issueAddLabel",
    searches: ["add a label to an issue", "label an issue"],
    needs: "[].name",
  },
  rootFolder: {
    tool: "repoGetContentsList",
    searches: ["list the files in a repository", "get the entries of the root directory"],
    needs: "[].path",
    needsAll: true,
  },
  readFile: {
    tool: "repoGetRawFile",
    searches: ["read a file from a repository", "get a raw file"],
    needsAll: true,
  },
  createBranch: {
    tool: "repoCreateBranch",
    searches: ["create a branch", "make a new branch in a repository"],
    needs: "{name: name}",
  },
  createFile: {
    tool: "repoCreateFile",
    searches: ["add a new file to a repository", "create a file"],
    needs: "{sha: commit.sha}",
  },
  openPull: {
    tool: "repoCreatePullRequest",
    searches: ["open a pull request", "create a pull request"],
    needs: "{number: number, url: html_url}",
  },
  pulls: {
    tool: "repoListPullRequests",
    searches: ["list open pull requests", "list a repository's pull requests"],
    needs: "[].{number: number, title: title}",
    needsAll: true,
  },
  pullFiles: {
    tool: "repoGetPullRequestFiles",
    searches: ["which files does a pull request change", "get changed files of a pull request"],
    needs: "[].{filename: filename, additions: additions}",
    needsAll: true,
  },
  commits: {
    tool: "repoGetAllCommits",
    searches: ["list recent commits", "get all commits of a repository"],
    needs: "[].commit.message",
    needsAll: true,
  },
  release: {
    tool: "repoCreateRelease",
    searches: ["publish a release", "create a release"],
    needs: "{url: html_url}",
  },
} satisfies Record<string, Step>;
