"use client";

import type { ReactNode } from "react";
import { Button } from "./button";
import { toast } from "./toast";

type Refetch = () => Promise<{ error: Error | null }>;

/** The old rows stay in view when a reload fails, and would pass for current. */
export async function refreshOrSay(refetch: Refetch): Promise<void> {
  const { error } = await refetch();
  if (error) toast.error(`This list was not refreshed. ${error.message}`);
}

export function RefreshButton(props: {
  query: { isRefetching: boolean; isEnabled: boolean; refetch: Refetch };
}): ReactNode {
  const { isRefetching, isEnabled, refetch } = props.query;
  return (
    <Button disabled={!isEnabled} pending={isRefetching} onClick={() => refreshOrSay(refetch)}>
      Refresh
    </Button>
  );
}
