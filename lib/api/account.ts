import { type Config, mcpUrl } from "@/lib/platform/config";
import { Failure, isFailure } from "@/lib/platform/errors";
import { type Caller, reachOf, requireAccess } from "./authenticate";
import type { Contract } from "./contract";
import { contracts } from "./contracts";
import { requireBounds } from "./require-reach";
import type { SessionOperator } from "./session";

export function signedInOperator(caller: Caller): SessionOperator {
  if (caller.kind === "operator") return caller.operator;
  throw new Failure("forbidden", "A key has no account. This route is for a console session.");
}

/** Asks the checks that a request meets, so the console cannot disagree with them. */
function mayUse(caller: Caller, contract: Contract): boolean {
  if (contract.access.includes("public")) return true;
  try {
    requireAccess(caller, contract.access, undefined);
    requireBounds(contract, { caller, reach: reachOf(caller) });
    return true;
  } catch (error) {
    if (isFailure(error, "forbidden")) return false;
    throw error;
  }
}

export function getAccount(
  config: Config,
  caller: Caller,
): SessionOperator & { routes: string[]; signInUrl?: string } {
  const { subject: _, ...operator } = signedInOperator(caller);
  const routes = Object.values<Contract>(contracts)
    .filter((contract) => mayUse(caller, contract))
    .map(({ method, path }) => `${method} ${path}`);
  return {
    ...operator,
    routes,
    signInUrl: config.TOOLCRIB_MCP_SIGN_IN ? mcpUrl(config) : undefined,
  };
}
