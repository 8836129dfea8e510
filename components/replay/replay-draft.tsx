"use client";

import { History } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useApiQuery } from "@/components/api/hooks";
import type { Body } from "@/components/api/routes";
import { Allowed } from "@/components/ui/allowed";
import { Button, type ButtonProps } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { QueryState } from "@/components/ui/states";
import { ReplayReport } from "./replay-report";

export type Draft = Body<"POST /api/v1/replays">;

/** Shows what saving `draft` would change. It saves nothing, so a viewer may use it too. */
export function ReplayDraftButton({
  draft,
  children = "Replay draft",
  ...button
}: { draft: Draft } & Omit<ButtonProps, "asChild" | "onClick">): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <Allowed to="POST /api/v1/replays">
      <Button {...button} onClick={() => setOpen(true)}>
        <History /> {children}
      </Button>
      {open && <ReplayDialog draft={draft} onClose={() => setOpen(false)} />}
    </Allowed>
  );
}

function ReplayDialog({ draft, onClose }: { draft: Draft; onClose: () => void }): ReactNode {
  // A replay is costly, so it runs once for each opening and not whenever the window gets focus.
  const replay = useApiQuery(
    "POST /api/v1/replays",
    { body: draft },
    { staleTime: Number.POSITIVE_INFINITY, gcTime: 0 },
  );
  return (
    <Dialog
      size="lg"
      title="What this draft would change"
      description="Recent runs and the stored datasets, with and without the draft. Nothing is saved."
      onClose={onClose}
    >
      <QueryState query={replay}>{(report) => <ReplayReport replay={report} />}</QueryState>
    </Dialog>
  );
}
