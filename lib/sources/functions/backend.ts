import { statSync } from "node:fs";
import path from "node:path";
import { entryPath } from "@/lib/platform/package-root";
import type { Backend, BackendHooks } from "@/lib/sources/backend";
import type { FunctionsSource } from "@/lib/sources/config";
import { allowedOnly } from "@/lib/sources/mcp/allow-list";
import { openMcpBackend } from "@/lib/sources/mcp/backend";
import { bigintPaths } from "./bigint-paths";
import type { HostArguments } from "./functions-host.entry";
import { type FunctionsListing, listFunctions } from "./list-functions";

export function openFunctionsBackend(config: FunctionsSource, hooks: BackendHooks): Backend {
  const location = path.resolve(config.path);
  // Only the name is digested, so that deploying to another directory revokes nothing.
  const url = path.basename(location);

  function openHost(): Backend {
    const isFolder = statSync(location, { throwIfNoEntry: false })?.isDirectory();
    const program = {
      command: process.execPath,
      args: [entryPath("functions-host"), location],
      cwd: isFolder ? location : path.dirname(location),
    };
    const { env, review, timeoutMs } = config;
    // A function cannot ask, so one host serves every caller.
    const source = { type: "mcp" as const, ...program, env, review, timeoutMs, elicitation: false };
    return openMcpBackend(source, hooks, { type: "functions", url });
  }

  let host = openHost();
  let formerHostsClosed: Promise<unknown> = Promise.resolve();
  let known: FunctionsListing | undefined;
  let closed = false;

  return {
    async list() {
      if (known?.isCurrent()) return allowedOnly(known.listing, config.tools);
      known = await listFunctions(location, url);
      if (!closed) {
        // A running host keeps the code that it loaded.
        formerHostsClosed = Promise.all([formerHostsClosed, host.close()]);
        host = openHost();
      }
      return allowedOnly(known.listing, config.tools);
    },
    call(dispatch) {
      const { definition, arguments: values, principal, runId, callId } = dispatch;
      const { userId, tenantId, scopes = [] } = principal;
      const sent: HostArguments = {
        values,
        bigints: bigintPaths(definition.inputSchema, values),
        caller: { userId, tenantId, scopes, runId, callId, ...dispatch.trial },
      };
      return host.call({ ...dispatch, arguments: sent });
    },
    probe: () => host.probe(undefined),
    secrets: () => host.secrets(),
    async close() {
      closed = true;
      await Promise.all([formerHostsClosed, host.close()]);
    },
  };
}
