import { Failure } from "@/lib/platform/errors";

/** An argument fits its schema, yet cannot be put on the wire. `reason` never quotes its value. */
export function unsendable(argument: string, reason: string): Failure {
  return new Failure("invalid_arguments", `Argument "${argument}" ${reason}.`, {
    details: { problems: [{ path: `/${argument}`, reason }] },
  });
}

/** The same fault, where the argument's name is not known. The message is the reason. */
export class Unwritable extends Error {}
