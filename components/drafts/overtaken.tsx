"use client";

import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { ChangeList, type Labels } from "./change-list";
import type { Overtaking } from "./use-edit";

interface OvertakenProps {
  by: Overtaking | undefined;
  /** Such as "this rule". */
  what: string;
  who?: string;
  labels?: Labels;
}

/** Stands between a draft and its saving, until its author has seen what someone else saved. */
export function Overtaken({ by, what, who: known, labels }: OvertakenProps): ReactNode {
  if (!by) return null;
  const who = known ?? (by.mayBeOwn ? "You or someone else" : "Someone else");
  const deleted = by.how === "deleted";
  const title = {
    changed: `${who} saved ${what} first`,
    created: `${who} created ${what} first`,
    deleted: `${who} deleted ${what}`,
  }[by.how];
  return (
    <div role="alert">
      <Callout tone="warn" title={title}>
        <p className="mb-2.5">
          {by.mayBeOwn && "An earlier try got no reply, so this may be that save. "}
          Your draft is untouched.{" "}
          {deleted
            ? "Saving it would create it again."
            : "Merging adds the changes below to it; where you both changed one value, yours stays."}
        </p>
        {!deleted && (
          <div
            // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
            tabIndex={0}
            className="mb-2.5 max-h-40 overflow-y-auto rounded-md border bg-surface p-3"
          >
            {by.changes.length > 0 ? (
              <ChangeList changes={by.changes} labels={labels} />
            ) : (
              "No field of this form differs. A value that is never shown, such as a secret, may."
            )}
          </div>
        )}
        <Button size="sm" onClick={by.merge}>
          {deleted ? "Go on with my draft" : "Merge into my draft"}
        </Button>
      </Callout>
    </div>
  );
}
