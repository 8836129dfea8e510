import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { isApiError } from "@/components/api/request";
import { isSame } from "@/components/drafts/changes";
import { type Edit, useEdit } from "@/components/drafts/use-edit";
import type { Overlay } from "@/lib/catalog/overlay";
import type { Tool } from "../tool";
import { draftOf, mergeDrafts, type OverlayDraft, overlayOf } from "./overlay-draft";
import { judge } from "./use-overlay-preview";

export interface OverlayEdit extends Edit<OverlayDraft> {
  /** While a save that would revoke a version waits for its author's word. */
  question?: { confirm: () => void; close: () => void };
}

/** Saving first previews the very draft that it sends, since the preview in view can be behind. */
export function useOverlayEdit(tool: Tool): OverlayEdit {
  const edit = useEdit({
    route: "PATCH /api/v1/tools/{id}",
    input: { params: { id: tool.id } },
    part: "overlay",
    saved: tool,
    draftOf: (saved) => draftOf(saved?.overlay),
    contentOf: overlayOf,
    bodyOf(draft) {
      const overlay = overlayOf(draft);
      return { overlay: Object.keys(overlay).length > 0 ? overlay : null };
    },
    merge: mergeDrafts,
    success: "Overlay saved",
  });
  const [isAsking, setAsking] = useState(false);
  const check = useMutation({ mutationFn: (overlay: Overlay) => judge(tool.id, overlay) });
  const overlay = overlayOf(edit.draft);
  const isPending = check.isPending || edit.isPending;
  const isAsTried = !edit.overtaking && isSame(check.variables, overlay);
  if (isAsking && !isAsTried) setAsking(false);
  const close = (): void => setAsking(false);
  const error = isAsTried && !isPending && !isAsking ? (check.error ?? edit.error) : null;
  return {
    ...edit,
    isPending,
    // A save whose reply was lost is in doubt only until the tool is read with it.
    error: edit.isDirty || isApiError(error, "invalid_request") ? error : null,
    save(event) {
      event?.preventDefault();
      if (isPending || edit.overtaking) return;
      check.mutate(overlay, {
        // One that does not fit is sent too, for the server to say why.
        onSuccess: ({ preview }) =>
          preview?.endsVersion && preview.problems.length === 0 ? setAsking(true) : edit.save(),
      });
    },
    question: isAsking
      ? {
          close,
          confirm() {
            close();
            edit.save();
          },
        }
      : undefined,
  };
}
