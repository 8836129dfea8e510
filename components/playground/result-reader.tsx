"use client";

import { useMutation } from "@tanstack/react-query";
import { BookOpenText, ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { apiRequest } from "@/components/api/request";
import { useKept } from "@/components/drafts/use-kept";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import type { ResultPage } from "@/lib/execution/call-request";
import { ResultBlocks } from "./call-result";
import { type Fitting, FittingFields } from "./fitting-fields";
import type { Run } from "./use-run";

interface Place {
  /** An offset means something only under the `select` that gave it. */
  fitting: Fitting;
  /** Where each page after the first began, up to this one. */
  offsets: number[];
}

interface Reading {
  resultId: string;
  typed: Fitting;
  shown?: Place & { page: ResultPage };
}

interface ResultReaderProps {
  run: Run;
  resultId: string;
  initial: Fitting;
}

/** Pages through a kept result, as `read_result` does for a model. */
export function ResultReader({ run, resultId, initial }: ResultReaderProps): ReactNode {
  // Only the last one read is kept, since a page can be large.
  const [kept, setKept] = useKept<Reading>("playground reading");
  const orFresh = (reading: Reading | undefined): Reading =>
    reading?.resultId === resultId ? reading : { resultId, typed: initial };
  const update = (fields: Partial<Reading>): void =>
    setKept((now) => ({ ...orFresh(now), ...fields }));
  const { typed: fitting, shown } = orFresh(kept);
  const read = useMutation({
    async mutationFn(place: Place) {
      const page = await apiRequest("POST /api/v1/runs/{id}/results/{resultId}", {
        params: { id: run.id, resultId },
        body: { ...place.fitting, offset: place.offsets.at(-1) },
      });
      update({ shown: { ...place, page } });
    },
  });
  const next = shown?.page.nextOffset;
  function turnTo(offsets: number[]): void {
    if (shown && !read.isPending) read.mutate({ fitting: shown.fitting, offsets });
  }
  return (
    <section aria-label="Whole result" className="flex flex-col gap-3 border-t p-4">
      <div>
        <h3 className="font-semibold">Read the whole result</h3>
        <p className="text-muted text-xs">
          It is kept until the run ends. Reading calls no backend.
        </p>
      </div>
      <form
        className="flex flex-col gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          read.mutate({ fitting, offsets: [] });
        }}
      >
        <FittingFields
          value={fitting}
          runTokens={run.limits?.result_tokens}
          onChange={(fields) => update({ typed: { ...fitting, ...fields } })}
        />
        {/* Above the page, whose height changes with each turn. */}
        <div className="flex flex-wrap items-center gap-2">
          <Button
            type="submit"
            size="sm"
            pending={read.isPending && !read.variables.offsets.length}
          >
            <BookOpenText /> Read
          </Button>
          {shown && (
            <>
              <p role="status" className="flex-1 text-right text-muted text-xs tabular-nums">
                Page {shown.offsets.length + 1}
                {next === undefined && ", the last"}
              </p>
              <Button
                size="sm"
                disabled={shown.offsets.length === 0}
                onClick={() => turnTo(shown.offsets.slice(0, -1))}
              >
                <ChevronLeft /> Previous
              </Button>
              <Button
                size="sm"
                disabled={next === undefined}
                onClick={() => next !== undefined && turnTo([...shown.offsets, next])}
              >
                Next <ChevronRight />
              </Button>
            </>
          )}
        </div>
      </form>
      <FormError error={read.error} />
      {shown && (
        // As tall as the tallest page, or a short one would scroll the buttons from under the pointer.
        <div key={shown.offsets.length} className="flex min-h-[30rem] flex-col gap-3">
          <ResultBlocks result={shown.page.result} />
        </div>
      )}
    </section>
  );
}
