import { useQueryClient } from "@tanstack/react-query";
import { apiRequest } from "@/components/api/request";
import type { Reply } from "@/components/api/routes";
import { useKept } from "@/components/drafts/use-kept";
import { stringifyJson } from "@/lib/client/json";
import { isSameJson } from "@/lib/client/json-values";
import type { Preview } from "@/lib/runs/preview-snapshot";
import type { RunRequest } from "@/lib/runs/run-request";

/** Without its token: the operator's session opens it. */
export type Run = Pick<
  Reply<"POST /api/v1/runs">,
  "id" | "snapshotId" | "expiresAt" | "tools" | "limits"
> &
  Partial<Pick<Preview, "principal">>;

function isAsPreviewed(run: Run, preview: Preview): boolean {
  return run.snapshotId === preview.snapshotId && isSameJson(run.principal, preview.principal);
}

export function isLive({ expiresAt }: Run): boolean {
  return Date.parse(expiresAt) > Date.now();
}

/** Names what is kept for one user, agent, context and so on, apart from any other's. */
export function keptName(request: RunRequest, what: string): string {
  return `playground ${what} ${stringifyJson(request)}`;
}

export async function startRun(body: RunRequest): Promise<Run> {
  const { id, snapshotId, expiresAt, tools, limits } = await apiRequest("POST /api/v1/runs", {
    body,
  });
  return { id, snapshotId, expiresAt, tools, limits };
}

interface HeldRun {
  /** The one that the next request will go to, if that has started. */
  run: Run | undefined;
  currentRun: () => Promise<Run>;
  start: () => Promise<Run>;
}

/** Starts a run when first needed, and another once it has expired or differs from the preview. */
export function useRun(request: RunRequest, preview?: Preview): HeldRun {
  const [held, setHeld] = useKept<Run>(keptName(request, "run"));
  const queryClient = useQueryClient();
  const usable = (): Run | undefined =>
    held && isLive(held) && (!preview || isAsPreviewed(held, preview)) ? held : undefined;
  async function start(): Promise<Run> {
    const run = { ...(await startRun(request)), principal: preview?.principal };
    setHeld(run);
    // The run is the newer of the two, so it is the preview that is out of date.
    if (preview && run.snapshotId !== preview.snapshotId) await queryClient.invalidateQueries();
    return run;
  }
  return { run: usable(), currentRun: async () => usable() ?? start(), start };
}
