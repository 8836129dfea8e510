"use client";

import { type ReactNode, useState } from "react";
import { useApiMutation } from "@/components/api/hooks";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { ConfirmDialog } from "@/components/ui/dialog";
import { type Tool, useHeldBy } from "../tool";
import { OverlayFacts } from "./overlay-facts";

interface RemoveOverlayProps {
  tool: Tool;
  onRemoved: () => void;
}

export function RemoveOverlay(props: RemoveOverlayProps): ReactNode {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button size="sm" onClick={() => setAsking(true)}>
        Remove overlay
      </Button>
      {asking && <RemoveDialog {...props} onClose={() => setAsking(false)} />}
    </>
  );
}

function RemoveDialog(props: RemoveOverlayProps & { onClose: () => void }): ReactNode {
  const { tool, onRemoved, onClose } = props;
  const heldBy = useHeldBy(tool);
  const remove = useApiMutation("PATCH /api/v1/tools/{id}", {
    success: "Overlay removed",
    onSuccess() {
      onRemoved();
      onClose();
    },
  });
  const overlay = tool.overlay ?? {};
  return (
    <ConfirmDialog
      title="Remove the overlay?"
      description={`New runs get the tool as its source lists it. Those under way keep the version they have. ${heldBy}`}
      submitLabel="Remove overlay"
      mutation={remove}
      notice={
        Object.keys(overlay.pinned ?? {}).length > 0 && (
          <Callout tone="warn">The model will choose the arguments that are now pinned.</Callout>
        )
      }
      onSubmit={() =>
        remove.mutate({ params: { id: tool.id }, body: { overlay: null }, etag: tool.etag })
      }
      onClose={onClose}
    >
      <OverlayFacts overlay={overlay} />
    </ConfirmDialog>
  );
}
