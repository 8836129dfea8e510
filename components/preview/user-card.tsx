"use client";

import { Pencil, Users, X } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { runHref } from "@/components/shell/navigation";
import { useMay } from "@/components/shell/operator";
import { PrincipalFacts } from "@/components/trace/principal-facts";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout, FormError } from "@/components/ui/callout";
import { Dialog } from "@/components/ui/dialog";
import { formatCount, formatNumber } from "@/components/ui/format";
import { Skeleton } from "@/components/ui/states";
import { DescribeDialog } from "./describe-dialog";
import { nameOf, type Side } from "./use-side";
import { UserPicker } from "./user-picker";

type Choosing = "pick" | "describe";

interface ChooseDialogProps {
  side: Side;
  /** What the form starts from. */
  base: Side["request"];
  startWith: Choosing;
  onClose: () => void;
}

export function ChooseDialog({ side, base, startWith, onClose }: ChooseDialogProps): ReactNode {
  const [step, setStep] = useState(startWith);
  const onChoose: Side["choose"] = (who) => {
    side.choose(who);
    onClose();
  };
  if (step === "describe")
    return (
      <DescribeDialog which={side.which} initial={base} onChoose={onChoose} onClose={onClose} />
    );
  return (
    <Dialog size="lg" title="Choose a user" onClose={onClose}>
      <UserPicker base={base} onChoose={onChoose} />
      <Button className="self-start" onClick={() => setStep("describe")}>
        <Pencil /> Describe a user
      </Button>
    </Dialog>
  );
}

const inWords = new Intl.ListFormat("en");

/** The same user may get other tools from a request that claims other things. */
function FromRun({ run }: { run: NonNullable<Side["run"]> }): ReactNode {
  const { tenantId: _, userId: _user, ...claims } = run.request.principal;
  const claimed = Object.keys(claims);
  return (
    <>
      <p className="text-muted">
        What the request of{" "}
        <Link href={runHref(run.id)} className="link">
          that run
        </Link>{" "}
        gets now, under today’s directory and rules.
        {claimed.length > 0 && ` It claimed its own ${inWords.format(claimed)}, which Edit shows.`}
      </p>
      {run.claimsInferred && (
        <Callout tone="warn">
          An earlier release stored that run without what its request claimed. This takes what the
          directory has, and the rest from the run. If your product claims less, it gets less.
        </Callout>
      )}
      {run.inputsErased && (
        <Callout tone="warn">
          Any context and input of that run have been erased. Edit the user to give them again.
        </Callout>
      )}
    </>
  );
}

export function UserCard({
  side,
  label,
  removable,
}: {
  side: Side;
  label: string;
  removable?: boolean;
}): ReactNode {
  const [choosing, setChoosing] = useState<Choosing>();
  const { request, preview } = side;
  const { data } = preview;
  const mayPreview = useMay("POST /api/v1/snapshots/preview");
  return (
    <section aria-label={label} className="flex min-w-0 flex-col gap-3 rounded-lg border p-4">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <h2 className="wrap-anywhere font-semibold text-base">
          {request.principal.userId ? nameOf(request) : label}
        </h2>
        {data?.suspended && <Badge tone="danger">Suspended</Badge>}
        <div className="-mr-1.5 ml-auto flex">
          <Button variant="ghost" size="sm" onClick={() => setChoosing("describe")}>
            <Pencil /> Edit
          </Button>
          <Button variant="ghost" size="sm" onClick={() => setChoosing("pick")}>
            <Users /> Switch
          </Button>
          {removable && (
            <Button
              variant="ghost"
              size="icon"
              aria-label="Stop comparing"
              onClick={() => side.choose(null)}
            >
              <X />
            </Button>
          )}
        </div>
      </div>
      {side.run && <FromRun run={side.run} />}
      {side.inputsLost && (
        <Callout tone="warn">
          This link was made with a context or input, which links do not carry. Edit the user to
          give it again.
        </Callout>
      )}
      <FormError error={preview.error} />
      {!mayPreview && <PrincipalFacts request={request} />}
      {data ? (
        <>
          <PrincipalFacts request={{ ...request, principal: data.principal }} />
          <div className="mt-auto flex items-center gap-3">
            <p className="text-muted">
              <span className="font-semibold text-fg tabular-nums">
                {formatNumber(data.eligibleCount)}
              </span>{" "}
              of {formatCount(data.tools.length, "tool")} eligible
            </p>
            <div className="h-1 flex-1 rounded-full bg-subtle">
              <div
                className="h-full rounded-full bg-accent"
                style={{ width: `${(data.eligibleCount / (data.tools.length || 1)) * 100}%` }}
              />
            </div>
          </div>
        </>
      ) : (
        mayPreview && !preview.error && <Skeleton className="h-13" />
      )}
      {choosing && (
        <ChooseDialog
          side={side}
          base={request}
          startWith={choosing}
          onClose={() => setChoosing(undefined)}
        />
      )}
    </section>
  );
}
