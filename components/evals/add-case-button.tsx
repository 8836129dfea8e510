"use client";

import { Check, FlaskConical } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { useApiMutation } from "@/components/api/hooks";
import { type KeptDraft, useDraft } from "@/components/drafts/use-draft";
import { Allowed, AllowedButton } from "@/components/ui/allowed";
import { Button } from "@/components/ui/button";
import { Id } from "@/components/ui/code";
import { FormDialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { ListInput } from "@/components/ui/list-input";
import { toast } from "@/components/ui/toast";
import { Checkbox } from "@/components/ui/toggles";
import type { Choice } from "@/lib/datasets/case-from-trace";
import { datasetHref } from "./links";
import { TakenCase, takenHref } from "./taken-case";

const DATASET = "from-traces";
const NO_PICKS: Record<"picked" | "others", string[]> = { picked: [], others: [] };

/** Adds a search of a run to the `from-traces` dataset, and asks unless one tool was then called. */
export function AddCaseButton(search: { runId: string; requestId: string }): ReactNode {
  return (
    <Allowed to="GET /api/v1/datasets">
      <AddCase key={search.requestId} {...search} />
    </Allowed>
  );
}

function AddCase({ runId, requestId }: { runId: string; requestId: string }): ReactNode {
  const [choice, setChoice] = useState<Choice>();
  const picks = useDraft(`traced-case:${requestId}`, NO_PICKS);
  const add = useApiMutation("POST /api/v1/datasets/{name}/traced-cases", {
    onSuccess: picks.discard,
    success: ({ acceptable }) =>
      `Added to ${DATASET}, expecting ${acceptable.join(" or ") || "no tool"}`,
  });
  function send(acceptable?: string[]): void {
    const body = { runId, requestId, acceptable, guess: false };
    add.mutate(
      { params: { name: DATASET }, query: { onlyNew: true }, body },
      {
        onError({ details, message }) {
          if (details?.candidates) setChoice(details as Choice);
          else if (!acceptable) toast.error(message);
        },
      },
    );
  }
  const taken = takenHref(DATASET, add.error);
  if (add.isSuccess || (taken && !choice)) {
    return (
      <Button size="sm" asChild>
        <Link href={taken ?? datasetHref(DATASET)} prefetch={false}>
          <Check className="text-ok" /> {taken ? "Already in" : "In"} {DATASET}
        </Link>
      </Button>
    );
  }
  const error = add.error?.code === "conflict" ? null : add.error;
  return (
    <>
      <AllowedButton
        to="POST /api/v1/datasets/{name}/traced-cases"
        size="sm"
        pending={add.isPending && !choice}
        onClick={() => send()}
      >
        <FlaskConical /> Add as eval case
      </AllowedButton>
      {choice && (
        <PickDialog
          {...choice}
          kept={picks}
          mutation={{ isPending: add.isPending, error }}
          taken={taken}
          onPick={send}
          onClose={() => setChoice(undefined)}
        />
      )}
    </>
  );
}

interface PickDialogProps extends Choice {
  kept: KeptDraft<typeof NO_PICKS>;
  mutation: { isPending: boolean; error: Error | null };
  taken: string | undefined;
  onPick: (acceptable: string[]) => void;
  onClose: () => void;
}

function PickDialog(props: PickDialogProps): ReactNode {
  const { query, called, candidates, kept, mutation, taken, onPick, onClose } = props;
  const { picked, others } = kept.draft;
  const acceptable = [...new Set([...picked, ...others])];
  const wasCalled = called.length > 0;
  const groups = [
    { legend: "Called after it, in this order", ids: called },
    {
      legend: wasCalled ? "Also returned" : "Nearest tools",
      ids: candidates.filter((id) => !called.includes(id)),
    },
  ];
  return (
    <FormDialog
      title="What should this search find?"
      description={
        wasCalled
          ? "Several tools were called after it. The case passes if a search returns any one that you pick."
          : "No call followed it. Pick nothing if the right answer is no tool."
      }
      submitLabel={acceptable.length > 0 || wasCalled ? "Add case" : "Add, expecting no tool"}
      submitDisabled={wasCalled && acceptable.length === 0}
      mutation={mutation}
      draft={kept}
      notice={taken && <TakenCase href={taken} />}
      onSubmit={() => onPick(acceptable)}
      onClose={onClose}
    >
      <p className="wrap-anywhere line-clamp-4 border-l-2 pl-3">{query}</p>
      {groups.map(
        ({ legend, ids }) =>
          ids.length > 0 && (
            <fieldset key={legend} className="flex flex-col gap-2">
              <legend className="mb-2 font-medium">{legend}</legend>
              {ids.map((id) => (
                <Checkbox
                  key={id}
                  label={<Id>{id}</Id>}
                  checked={picked.includes(id)}
                  onCheckedChange={(on) =>
                    kept.update({
                      picked: on ? [...picked, id] : picked.filter((one) => one !== id),
                    })
                  }
                />
              ))}
            </fieldset>
          ),
      )}
      <Field label="Other tools" optional>
        <ListInput
          value={others}
          onChange={(ids) => kept.update({ others: ids })}
          placeholder="source.tool"
        />
      </Field>
    </FormDialog>
  );
}
