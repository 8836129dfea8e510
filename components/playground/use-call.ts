import { useIsMutating, useMutation, useQueryClient } from "@tanstack/react-query";
import { type ApiError, apiRequest } from "@/components/api/request";
import { useKept } from "@/components/drafts/use-kept";
import type { AgentTool } from "@/lib/catalog/agent-tool";
import { isSameJson } from "@/lib/client/json-values";
import type { JsonObject } from "@/lib/platform/json";
import type { RunRequest } from "@/lib/runs/run-request";
import { type Doubt, doubtAbout, doubtAfter, type Heard, newDoubt } from "./attempt";
import type { Fitting } from "./fitting-fields";
import { isLive, keptName, type Run } from "./use-run";

export interface CallTarget {
  request: RunRequest;
  tool: AgentTool;
  /** The run that offered the tool. */
  run: Run;
  /** For when that one has expired. */
  currentRun: () => Promise<Run>;
  /** The capture that it starts from. Nothing of such a call goes into the browser's storage. */
  reopened?: { id: string; arguments: JsonObject };
}

export interface Attempt extends Heard {
  run: Run;
  arguments: JsonObject;
  fitting?: Fitting;
  at: string;
}

export interface Call {
  last: Attempt | undefined;
  doubts: Doubt[];
  isSending: boolean;
  /** Why no run could be started for it. */
  error: Error | null;
  send: (args: JsonObject, fitting: Fitting) => void;
}

/** An idempotency key's scope, which is the same in every run. A reopened call is kept apart. */
export function scopeOf({ request: { principal }, tool, reopened }: CallTarget): string {
  if (reopened) return reopened.id;
  return JSON.stringify([principal.tenantId, principal.userId, tool.id]);
}

/** `crypto.randomUUID` is missing on a page served over plain HTTP. */
function newKey(): string {
  return `playground-${crypto.getRandomValues(new Uint32Array(4)).join("-")}`;
}

async function post(
  { tool }: CallTarget,
  run: Run,
  { arguments: args, key }: Doubt,
  fitting: Fitting,
): Promise<Heard> {
  try {
    const outcome = await apiRequest("POST /api/v1/runs/{id}/calls", {
      params: { id: run.id },
      body: {
        tool: tool.id,
        version: tool.version,
        arguments: args,
        idempotencyKey: key,
        ...fitting,
      },
    });
    return { outcome };
  } catch (error) {
    const { code, message, stage, details } = error as ApiError;
    return { refusal: { code, message, stage, details } };
  }
}

/** Calls one tool. The same arguments keep their idempotency key until their fate is known. */
export function useCall(target: CallTarget): Call {
  const scope = scopeOf(target);
  const secret = target.reopened !== undefined;
  const [last, setLast] = useKept<Attempt>(
    secret ? `playground call ${scope}` : keptName(target.request, `call ${target.tool.id}`),
    { secret, expendable: secret },
  );
  const [doubts = [], setDoubts] = useKept<Doubt[]>(`playground doubts ${scope}`, { secret });

  function setDoubt(args: JsonObject, doubt: Doubt | undefined): void {
    setDoubts((all = []) => {
      const others = all.filter((one) => !isSameJson(one.arguments, args));
      if (doubt) return [...others, doubt];
      return others.length > 0 ? others : undefined;
    });
  }

  async function attempt([args, fitting]: [JsonObject, Fitting]): Promise<void> {
    const before = doubtAbout(doubts, args);
    const safe = before && before.safeUntil > Date.now();
    const sent = safe ? before : newDoubt(args, newKey(), Date.now());
    // An approval binds its run, so a repeat goes back to it.
    const repeats =
      last &&
      isSameJson(last.arguments, args) &&
      (safe || last.outcome?.status === "approval_required");
    const preferred = repeats ? last.run : target.run;
    const run = isLive(preferred) ? preferred : await target.currentRun();

    // Kept before it is sent, since the page may be gone when the reply comes.
    const made = { run, arguments: args, fitting, at: new Date().toISOString() };
    setDoubt(args, sent);
    setLast(made);
    const heard = await post(target, run, sent, fitting);
    setDoubt(args, doubtAfter(heard, sent, before));
    setLast({ ...made, ...heard });
  }

  const queryClient = useQueryClient();
  const mutationKey = ["playground call", scope];
  const { mutate, error } = useMutation({ mutationKey, mutationFn: attempt });
  return {
    last,
    doubts,
    isSending: useIsMutating({ mutationKey }) > 0,
    error,
    send(args, fitting) {
      // A double click can be quicker than the render that takes the button away.
      if (queryClient.isMutating({ mutationKey }) === 0) mutate([args, fitting]);
    },
  };
}
