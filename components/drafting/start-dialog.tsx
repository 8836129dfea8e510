"use client";

import { type ReactNode, useMemo } from "react";
import { useApiMutation, useApiQuery } from "@/components/api/hooks";
import { problemAt } from "@/components/api/problems";
import { useKept } from "@/components/drafts/use-kept";
import { Callout, FormError } from "@/components/ui/callout";
import { Card, Fact, Facts } from "@/components/ui/card";
import { Id } from "@/components/ui/code";
import { FormDialog } from "@/components/ui/dialog";
import { formatCount, formatNumber } from "@/components/ui/format";
import { TextField } from "@/components/ui/text-field";
import { useDebounced } from "@/components/ui/use-debounced";
import type { Estimate } from "@/lib/drafting/drafting";
import { costOf } from "@/lib/drafting/job-words";
import type { DraftingProps, Task } from "./use-drafting";

interface StartDialogProps extends DraftingProps {
  title: string;
  description: string;
  /** Unset while the form is incomplete. */
  task: Task | undefined;
  /** In place of a start, on a server without a model. */
  onExchange?: () => void;
  onClose: () => void;
  children: ReactNode;
}

const PRICES = {
  input: "Price per million input tokens",
  output: "Price per million output tokens",
};

/** Shows what a task would take as its form is filled in, and starts only the one that it has shown. */
export function StartDialog(props: StartDialogProps): ReactNode {
  const { source, overview, task, onExchange, children, ...frame } = props;
  const params = { name: source };
  const [kept, keep] = useKept<typeof PRICES>("drafting:prices");
  const { input, output } = kept ?? {
    input: String(overview.prices?.input ?? ""),
    output: String(overview.prices?.output ?? ""),
  };
  const body = useMemo(() => {
    const prices = { input: Number(input), output: Number(output) };
    const isPriced = input && output && prices.input >= 0 && prices.output >= 0;
    return { task, prices: isPriced ? prices : undefined };
  }, [task, input, output]);
  const settled = useDebounced(body);
  const estimate = useApiQuery(
    "POST /api/v1/sources/{name}/drafting/estimate",
    { params, body: settled },
    { enabled: settled.task !== undefined, keepPrevious: true, gcTime: 0 },
  );
  const start = useApiMutation("POST /api/v1/sources/{name}/drafting/start", {
    onSuccess: frame.onClose,
  });
  const shown = task && !estimate.error ? estimate.data : undefined;
  const problem = problemAt(estimate.error, "task.principal");
  const refusal = problem?.field === "task.principal" && problem;
  const isCurrent = settled === body && !estimate.isPlaceholderData;
  return (
    <FormDialog
      {...frame}
      size="lg"
      submitLabel={overview.model ? "Start drafting" : "Export and import"}
      submitDisabled={!isCurrent || !shown?.tools}
      mutation={start}
      // Nothing that is typed here is lost by closing.
      draft={{ isDirty: false, discard: start.reset }}
      onSubmit={() => (overview.model ? start.mutate({ params, body }) : onExchange?.())}
    >
      {children}
      {overview.model && (
        <>
          <div className="grid items-end gap-4 sm:grid-cols-2">
            {(["input", "output"] as const).map((side) => (
              <TextField
                key={side}
                label={PRICES[side]}
                optional
                type="number"
                min={0}
                step="any"
                value={{ input, output }[side]}
                onChange={(price) => keep({ input, output, [side]: price })}
              />
            ))}
          </div>
          <EstimateFacts model={overview.model} estimate={shown} />
        </>
      )}
      {shown?.tools === 0 && (
        <p className="text-muted">There is nothing left to draft for these.</p>
      )}
      {task &&
        (refusal ? (
          <Callout tone="danger">This user {refusal.message}</Callout>
        ) : (
          <FormError error={estimate.error} />
        ))}
    </FormDialog>
  );
}

function EstimateFacts({ model, estimate }: { model: string; estimate?: Estimate }): ReactNode {
  const { tools = 0, inputTokens = 0, outputTokens = 0, cost = null } = estimate ?? {};
  const facts = {
    Tools: `${formatCount(tools, "tool")}, whose names, descriptions and arguments are sent to it`,
    Tokens: `About ${formatNumber(inputTokens)} in and ${formatNumber(outputTokens)} out`,
    Cost:
      cost === null ? "Give both prices to see it" : `${costOf(cost)}, in your prices' currency`,
  };
  return (
    <Card role="status" aria-label="Estimate" className="bg-canvas p-4">
      <Facts>
        <Fact label="Model">
          <Id>{model}</Id>
        </Fact>
        {Object.entries(facts).map(([label, text]) => (
          <Fact key={label} label={label}>
            {estimate ? text : "…"}
          </Fact>
        ))}
      </Facts>
    </Card>
  );
}
