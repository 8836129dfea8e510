import type { ReactNode } from "react";
import { useApiMutation, useApiQuery } from "@/components/api/hooks";
import type { Body } from "@/components/api/routes";
import { ReplayDraftButton } from "@/components/replay/replay-draft";
import { Allowed } from "@/components/ui/allowed";
import { FormDialog } from "@/components/ui/dialog";
import { formatCount } from "@/components/ui/format";
import { useDebounced } from "@/components/ui/use-debounced";

const ACCEPT = "POST /api/v1/inbox/accept";
type Lesson = Body<typeof ACCEPT>["items"][number];

export function useAccept(options: {
  onSuccess: (accepted: Lesson[]) => void;
  toastErrors?: boolean;
}): ReturnType<typeof useApiMutation<typeof ACCEPT>> {
  return useApiMutation(ACCEPT, {
    toastErrors: options.toastErrors,
    onSuccess: (_, { body }) => options.onSuccess(body.items),
    success: ({ added, tools }) => {
      const ids = Object.keys(tools);
      const cards = ids.length === 1 ? ids[0] : formatCount(ids.length, "card");
      return added > 0 ? `Added ${formatCount(added, "line")} to ${cards}` : `Already on ${cards}`;
    },
  });
}

interface LessonDialogProps {
  title: string;
  description: ReactNode;
  submitLabel: string;
  /** Empty while the form is incomplete. */
  lessons: Lesson[];
  draft?: { isDirty: boolean; discard: () => void };
  onAccepted?: (lessons: Lesson[]) => void;
  onClose: () => void;
  children: ReactNode;
}

/** Reviews lines for cards, with a replay of the cards as they would be. */
export function LessonDialog({
  lessons,
  onAccepted,
  children,
  ...frame
}: LessonDialogProps): ReactNode {
  const accept = useAccept({
    onSuccess(accepted) {
      onAccepted?.(accepted);
      frame.draft?.discard();
      frame.onClose();
    },
  });
  const typed = JSON.stringify(lessons);
  const settled = useDebounced(typed);
  const items: Lesson[] = JSON.parse(settled);
  const drafted = useApiQuery(
    ACCEPT,
    { body: { items, dryRun: true } },
    { enabled: items.length > 0 },
  );
  return (
    <FormDialog
      {...frame}
      size="lg"
      mutation={{ isPending: accept.isPending, error: accept.error ?? drafted.error }}
      submitDisabled={lessons.length === 0}
      onSubmit={() => accept.mutate({ body: { items: lessons } })}
    >
      {children}
      <Allowed to="POST /api/v1/replays">
        <div className="flex items-center gap-3">
          <ReplayDraftButton
            draft={{ tools: drafted.data?.tools }}
            disabled={!drafted.data || settled !== typed}
          />
          <p className="text-muted text-xs">See which searches and eval cases this would change.</p>
        </div>
      </Allowed>
    </FormDialog>
  );
}
