"use client";

import { Play } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useApiMutation } from "@/components/api/hooks";
import { AllowedButton } from "@/components/ui/allowed";
import type { ButtonProps } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { formatCount } from "@/components/ui/format";
import { reportHref } from "./links";

interface RunButtonProps extends Omit<ButtonProps, "asChild"> {
  dataset: string;
  /** How many of its calls would be sent to a tool that is not a read. */
  writes: number;
}

export function RunButton({ dataset, writes, ...button }: RunButtonProps): ReactNode {
  const router = useRouter();
  const [confirming, setConfirming] = useState(false);
  const start = useApiMutation("POST /api/v1/evals", {
    onSuccess: ({ id }) => router.push(reportHref(id)),
    toastErrors: !confirming,
  });
  const run = (): void => start.mutate({ body: { dataset } });
  const mutation = { isPending: start.isPending || start.isSuccess, error: start.error };
  return (
    <>
      <AllowedButton
        to="POST /api/v1/evals"
        aria-label={`Run ${dataset}`}
        pending={mutation.isPending}
        onClick={writes > 0 ? () => setConfirming(true) : run}
        {...button}
      >
        {!mutation.isPending && <Play />} Run
      </AllowedButton>
      {confirming && (
        <FormDialog
          title={`Run ${dataset}?`}
          description={`It really sends ${formatCount(writes, "call")} that can change data, as the users that its cases name.`}
          submitLabel="Run and send"
          mutation={mutation}
          onSubmit={run}
          onClose={() => setConfirming(false)}
        />
      )}
    </>
  );
}
