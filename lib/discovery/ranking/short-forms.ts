/** Short forms, which the model reads better in full. */
export const ABBREVIATIONS = new Map(
  `acct:account addr:address admin:administrator app:application appt:appointment
  auth:authentication cert:certificate config:configuration db:database dept:department
  dir:directory dm:direct_message doc:document env:environment img:image info:information
  k8s:kubernetes mr:merge_request msg:message org:organization pic:picture pr:pull_request
  pwd:password qty:quantity repo:repository stat:statistic txn:transaction var:variable
  vm:virtual_machine`
    .split(/\s+/)
    .map((pair) => pair.replace("_", " ").split(":") as [string, string]),
);

export function inFull(word: string): string | undefined {
  const singular = word.endsWith("s") ? ABBREVIATIONS.get(word.slice(0, -1)) : undefined;
  return ABBREVIATIONS.get(word) ?? (singular && `${singular.replace(/y$/, "ie")}s`);
}

/** Requests and definitions are both read in full, so that `repos` and `repositories` are one word. */
export function withWordsInFull(text: string): string {
  return text.replace(/\b[A-Za-z]\w*/g, (word) => inFull(word.toLowerCase()) ?? word);
}
