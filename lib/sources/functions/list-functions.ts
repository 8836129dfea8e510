import { execFile } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { promisify } from "node:util";
import { Failure } from "@/lib/platform/errors";
import { parseJson } from "@/lib/platform/json";
import { entryPath } from "@/lib/platform/package-root";
import type { Listing } from "@/lib/sources/backend";
import type { Description } from "./describe-modules";

const COMPILE_TIMEOUT_MS = 120_000;
const MAX_DESCRIPTION_BYTES = 64 * 1024 * 1024;

export interface FunctionsListing {
  listing: Listing;
  /** Whether every file behind the listing is still as it was read. */
  isCurrent(): boolean;
}

/** `url` is what the tools' bindings say. */
export async function listFunctions(location: string, url: string): Promise<FunctionsListing> {
  if (!existsSync(location)) {
    throw new Failure("invalid_source", `There is no folder or module at ${location}.`);
  }
  const startedAt = Date.now();
  const description = await describe(location);
  if ("syntaxError" in description) {
    // Skipping the module would revoke all its tools over a typo.
    throw new Failure("invalid_source", `Fix the syntax error at ${description.syntaxError}`);
  }

  const { functions, skipped, files } = description;
  const tools = functions.map((one) => ({
    ...one,
    binding: { type: "functions" as const, url, operation: one.name },
  }));
  // A folder's own time moves when a module is added or removed.
  const unchanged = (file: string): boolean =>
    (statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? startedAt) < startedAt;
  return { listing: { tools, skipped }, isCurrent: () => [location, ...files].every(unchanged) };
}

async function describe(location: string): Promise<Description> {
  try {
    const { stdout } = await promisify(execFile)(
      process.execPath,
      [entryPath("describe-functions"), location],
      { timeout: COMPILE_TIMEOUT_MS, maxBuffer: MAX_DESCRIPTION_BYTES },
    );
    return parseJson(stdout) as Description;
  } catch (cause) {
    throw new Failure("backend_unavailable", `The modules at ${location} could not be read.`, {
      cause,
    });
  }
}
