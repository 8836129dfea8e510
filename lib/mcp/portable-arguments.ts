import type { ToolDefinition } from "@/lib/catalog/definition";
import { hydrate } from "@/lib/catalog/hydrate";
import { hasEnded } from "@/lib/catalog/mirror";
import { isToolcribError } from "@/lib/client/errors";
import { type ProviderSchema, toPortableSchema } from "@/lib/client/provider-schema";
import type { CallRequest } from "@/lib/execution/call-request";
import { Failure } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import { charged } from "@/lib/platform/turns";
import { findNamed } from "@/lib/runs/named-tool";
import type { RunContext } from "@/lib/runs/run-context";
import { record } from "@/lib/traces/record";

/** An entry lasts as long as the catalog's cache holds its definition. */
const portableSchemas = new WeakMap<ToolDefinition, ProviderSchema>();

export function portableSchemaOf(definition: ToolDefinition): ProviderSchema {
  const portable = portableSchemas.get(definition) ?? toPortableSchema(definition.inputSchema);
  portableSchemas.set(definition, portable);
  return portable;
}

/**
 * The call with the real names of arguments that `tools/list` showed under aliases. A search shows
 * the real ones. A tool that is called `byName` has been listed, if only in an earlier run.
 */
export async function withRealNames(
  ctx: RunContext,
  call: CallRequest,
  byName: boolean,
): Promise<CallRequest> {
  const { version } = findNamed(ctx, { tool: call.tool });
  if (!version || !(byName || ctx.membership.direct.includes(version))) return call;
  const [hydrated] = (await hydrate(ctx, [version])).verified;
  if (!hydrated || hasEnded(version, Date.now())) return call;
  try {
    const { restore } = portableSchemaOf(hydrated.definition);
    return { ...call, arguments: charged(ctx, () => restore(call.arguments) as JsonObject) };
  } catch (error) {
    if (!isToolcribError(error, "invalid_arguments")) throw error;
    const { code, message, details } = error;
    const selected = { toolId: version.tool.id, version: version.number };
    record(ctx, "select", { ...selected, outcome: code, failed: true, detail: {} });
    throw new Failure(code, message, { stage: "select", details: details as JsonObject });
  }
}
