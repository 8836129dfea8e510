import { stringifyJson } from "@/lib/platform/json";
import { openTally } from "../spec/limits";
import { textOfFile } from "../spec/parse-file";
import { parseSpec } from "../spec/parse-spec";
import { openFolder } from "./from-folder";
import { openMainFile } from "./join-files";

/**
 * A spec on this machine as one text, which gives a server the tools that the files would. A single
 * file stays as it was written. Throws `invalid_source`.
 */
export function specFileText(specFile: string): string {
  const tally = openTally();
  const { main, partAt } = openFolder(specFile, tally);
  const { root } = parseSpec(main, tally);
  const { isWhole, join } = openMainFile(root, main.url, tally);
  if (isWhole) return textOfFile(main);
  join(partAt);
  return stringifyJson(root);
}
