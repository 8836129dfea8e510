import Link from "next/link";
import type { ReactNode } from "react";
import { type ApiError, urlOf } from "@/components/api/request";
import { Callout } from "@/components/ui/callout";
import { datasetHref } from "./links";

/** Where the case is that stood in the way of a new one, if that is why it was refused. */
export function takenHref(dataset: string, error: ApiError | null): string | undefined {
  const key = error?.code === "conflict" && error.details?.key;
  return key ? urlOf(datasetHref(dataset), { query: { case: key } }) : undefined;
}

interface TakenCaseProps {
  href: string;
  onOpen?: () => void;
  /** What else can be done. */
  children?: ReactNode;
}

export function TakenCase({ href, onOpen, children }: TakenCaseProps): ReactNode {
  return (
    <Callout tone="danger" title="There is already a case with this query for this user">
      Nothing was added or changed.{" "}
      <Link href={href} prefetch={false} onClick={onOpen} className="underline">
        Open that case
      </Link>
      {children ?? "."}
    </Callout>
  );
}
