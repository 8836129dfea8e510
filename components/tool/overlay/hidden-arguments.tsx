"use client";

import { type ReactNode, useState } from "react";
import { problemAt } from "@/components/api/problems";
import { Allowed } from "@/components/ui/allowed";
import { cn } from "@/components/ui/class-names";
import { Id } from "@/components/ui/code";
import { Disclosure } from "@/components/ui/disclosure";
import { ListInput } from "@/components/ui/list-input";
import { Skeleton } from "@/components/ui/states";
import { Checkbox } from "@/components/ui/toggles";
import { isCoveredBy, LABELS, pointerOf } from "./overlay-draft";
import { Part, Problem } from "./part";
import type { OverlayEdit } from "./use-overlay-edit";
import type { Preview, Verdict } from "./use-overlay-preview";

interface HiddenArgumentsProps {
  edit: OverlayEdit;
  offered: Preview["arguments"] | undefined;
  verdict: Verdict;
}

export function HiddenArguments({ edit, offered, verdict }: HiddenArgumentsProps): ReactNode {
  const { hidden, pins } = edit.draft;
  // One that is gone or has become required keeps its row when it is unticked.
  const [unticked, setUnticked] = useState<string[]>([]);
  const optional = (offered ?? []).filter(({ required }) => !required).map((one) => one.pointer);
  const others = [...new Set([...hidden, ...unticked])].filter((one) => !optional.includes(one));
  const rows = [...others.sort(), ...optional];
  const pinned = pins.map(pointerOf);
  const refused = problemAt(verdict.refusal, "hidden");

  function toggle(pointer: string, isHidden: boolean): void {
    if (!isHidden) setUnticked([...unticked, pointer]);
    edit.update({
      hidden: isHidden ? [...hidden, pointer] : hidden.filter((one) => one !== pointer),
    });
  }

  return (
    <Part
      title={LABELS.hidden}
      hint="Tick the optional arguments that the model has no use for. A call that sends one is refused."
    >
      {!offered && <Skeleton className="w-2/5" />}
      {offered && rows.length === 0 && (
        <p className="text-muted">This tool has no optional argument.</p>
      )}
      {offered && rows.length > 0 && (
        <ul className="relative -m-1 grid max-h-64 gap-x-4 gap-y-2 overflow-y-auto p-1 sm:grid-cols-2">
          {rows.map((pointer) => {
            const isHidden = hidden.includes(pointer);
            const isCovered = !isHidden && isCoveredBy([...pinned, ...hidden], pointer);
            const misfit = verdict.preview?.problems.find(
              (problem) => problem.field === "hidden" && problem.pointer === pointer,
            );
            return (
              <li key={pointer} className="flex min-w-0 flex-col gap-1">
                <Checkbox
                  label={
                    <>
                      <Id className={cn("text-xs", isCovered && "text-muted")}>{pointer}</Id>
                      {pinned.includes(pointer) && (
                        <span className="text-muted text-xs"> is pinned</span>
                      )}
                    </>
                  }
                  checked={isHidden}
                  disabled={isCovered}
                  onCheckedChange={(checked) => toggle(pointer, checked === true)}
                />
                <Problem>{misfit?.message}</Problem>
              </li>
            );
          })}
        </ul>
      )}
      {/* A long or deep schema is listed only in part. */}
      <Allowed to="PATCH /api/v1/tools/{id}">
        <Disclosure summary="Hide one that is not listed" className="text-xs">
          <ListInput
            aria-label="Pointer to hide"
            placeholder="e.g. /body/options/verbose"
            value={[]}
            onChange={(typed) => {
              const added = typed.map((pointer) => pointerOf({ pointer }));
              edit.update({ hidden: [...new Set([...hidden, ...added])] });
            }}
          />
        </Disclosure>
      </Allowed>
      <Problem>
        {refused && `${refused.field === "hidden" ? "This list" : "Each"} ${refused.message}.`}
      </Problem>
    </Part>
  );
}
