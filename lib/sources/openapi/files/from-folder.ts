import { readFileSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Failure, isFailure, messageOf } from "@/lib/platform/errors";
import type { Tally } from "../spec/limits";
import type { Part } from "./join-files";
import type { SpecPlace } from "./place";

const OUTSIDE: Part = { fault: "was not followed: it is outside the spec's folder" };
/** These say that there is no such file. Any other failure may pass, and must remove no tool. */
const ABSENT = /^(ENOENT|ENOTDIR|ELOOP|ENAMETOOLONG|ERR_INVALID_.*)$/;

/** A spec on this machine. Its other files are those under the folder that it really is in. */
export function openFolder(specFile: string, tally: Tally): SpecPlace<Part> {
  function read(file: string): SpecPlace<Part>["main"] {
    tally.addFile(statSync(file).size);
    return { content: readFileSync(file), url: pathToFileURL(file).href };
  }

  function missing(part: Part): Part {
    tally.addFile(0);
    return part;
  }

  let main: SpecPlace<Part>["main"];
  try {
    main = read(realpathSync(specFile));
  } catch (error) {
    throw unreadable("The spec file", error);
  }
  const folder = path.dirname(fileURLToPath(main.url));
  const isInside = (file: string): boolean => file.startsWith(path.join(folder, path.sep));

  function partAt(url: string): Part {
    try {
      const named = fileURLToPath(url);
      // Before the disk is asked, so that a reason never tells what exists elsewhere.
      if (!isInside(named)) return missing(OUTSIDE);
      const file = realpathSync(named);
      if (!isInside(file)) return missing(OUTSIDE);
      return statSync(file).isFile() ? read(file) : missing({ fault: "does not name a file" });
    } catch (error) {
      const { code = "" } = error as NodeJS.ErrnoException;
      if (ABSENT.test(code)) return missing({ fault: "names a file that does not exist" });
      throw unreadable("A file of the spec", error);
    }
  }

  return { main, partAt };
}

function unreadable(what: string, error: unknown): Failure {
  if (isFailure(error)) return error;
  return new Failure("invalid_source", `${what} cannot be read: ${messageOf(error)}.`);
}
