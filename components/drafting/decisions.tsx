"use client";

import type { ReactNode } from "react";
import { useApiMutation, useApiQuery } from "@/components/api/hooks";
import type { Body } from "@/components/api/routes";
import { ReplayReport } from "@/components/replay/replay-report";
import { useMay } from "@/components/shell/operator";
import { ConfirmDialog, Dialog, FormDialog } from "@/components/ui/dialog";
import { formatCount } from "@/components/ui/format";
import { LoadingState, QueryState } from "@/components/ui/states";
import { toast } from "@/components/ui/toast";
import type { Decided } from "@/lib/drafting/drafting";

export type Selection = Body<"POST /api/v1/sources/{name}/drafts/accept">;

export interface DecisionProps {
  source: string;
  /** As it was when the dialog opened. */
  selection: Selection;
  count: number;
  onDone?: () => void;
  onClose: () => void;
}

const PAST = { accept: "Accepted", reject: "Rejected", withdraw: "Withdrew" };

/** Someone else, or a try whose reply was lost, may have decided first, and then this says so. */
export function useDecision<Verb extends keyof typeof PAST>(verb: Verb, onDone: () => void) {
  return useApiMutation(`POST /api/v1/sources/{name}/drafts/${verb}`, {
    onSuccess(reply) {
      const { changed, skipped } = reply as Decided;
      const [first] = skipped;
      const done = `${PAST[verb]} ${formatCount(changed, "draft")}`;
      if (first) {
        const description = `${first.toolId}: ${first.reason}`;
        toast.error(`${done}, and skipped ${skipped.length}`, { description });
      } else {
        toast.success(changed > 0 ? done : "Nothing changed: those were already decided");
      }
      onDone();
    },
  });
}

function finish({ onDone, onClose }: Pick<DecisionProps, "onDone" | "onClose">): () => void {
  return () => {
    onDone?.();
    onClose();
  };
}

function Replay({ source, selection }: DecisionProps): ReactNode {
  // A replay is costly, so it runs once for each opening and not whenever the window gets focus.
  const replay = useApiQuery(
    "POST /api/v1/sources/{name}/drafts/replay",
    { params: { name: source }, body: selection },
    { staleTime: "static", gcTime: 0 },
  );
  return (
    <QueryState
      query={replay}
      loading={
        <>
          <p className="text-muted">Replaying. Hundreds of new drafts can take a minute.</p>
          <LoadingState />
        </>
      }
    >
      {(report) => <ReplayReport replay={report} wordingOnly />}
    </QueryState>
  );
}

/** A viewer gets the replay alone, and an owner the question alone. */
export function AcceptDialog(props: DecisionProps): ReactNode {
  const { source, selection, count, onClose } = props;
  const accept = useDecision("accept", finish(props));
  const drafts = formatCount(count, "draft");
  const mayReplay = useMay("POST /api/v1/sources/{name}/drafts/replay");
  const frame = mayReplay
    ? ({ size: "lg", onClose, children: <Replay {...props} /> } as const)
    : { onClose };
  const replayed =
    "Recent searches and the stored datasets are replayed below, with and without them.";
  if (!useMay("POST /api/v1/sources/{name}/drafts/accept")) {
    return <Dialog {...frame} title={`What ${drafts} would change`} description={replayed} />;
  }
  return (
    <FormDialog
      {...frame}
      title={`Accept ${drafts}?`}
      description={`Every run's next search uses the phrases, until you withdraw them. ${mayReplay ? replayed : ""}`}
      submitLabel={`Accept ${drafts}`}
      mutation={accept}
      onSubmit={() => accept.mutate({ params: { name: source }, body: selection })}
    />
  );
}

export function RejectDialog(props: DecisionProps): ReactNode {
  const { source, selection, count, onClose } = props;
  const reject = useDecision("reject", finish(props));
  return (
    <FormDialog
      title={`Reject ${formatCount(count, "draft")}?`}
      description="Search stays as it is. A rejected draft can still be accepted, and its tool is drafted again when it changes."
      submitLabel="Reject"
      mutation={reject}
      onSubmit={() => reject.mutate({ params: { name: source }, body: selection })}
      onClose={onClose}
    />
  );
}

/** Without `items`, it is for every tool of the source. */
export function WithdrawDialog(
  props: Omit<DecisionProps, "selection"> & { selection: { items?: { toolId: string }[] } },
): ReactNode {
  const { source, selection, count, onClose } = props;
  const withdraw = useDecision("withdraw", finish(props));
  const toolIds = selection.items?.map(({ toolId }) => toolId);
  return (
    <ConfirmDialog
      title={`Withdraw the model-written phrases of ${formatCount(count, "tool")}?`}
      description="Every run's next search goes without them, live runs too. Your own cards stay, with the lines that you edited. To undo it, accept the withdrawn drafts again."
      submitLabel="Withdraw"
      mutation={withdraw}
      onSubmit={() => withdraw.mutate({ params: { name: source }, body: { toolIds } })}
      onClose={onClose}
    />
  );
}
