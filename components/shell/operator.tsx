"use client";

import { createContext, type ReactNode, use } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { isApiError } from "@/components/api/request";
import type { Reply, Route } from "@/components/api/routes";
import { ErrorState } from "@/components/ui/states";

type Operator = Reply<"GET /api/v1/account">;

const OperatorContext = createContext<Operator | undefined>(undefined);

/**
 * Renders its children once it knows who is signed in. It guards nothing: pages hold no data of
 * their own, and the server checks the session and the role at every route.
 */
export function SignedIn({ children }: { children: ReactNode }): ReactNode {
  const account = useApiQuery("GET /api/v1/account", {}, { refetchInterval: 60_000 });
  if (account.data) return <OperatorContext value={account.data}>{children}</OperatorContext>;
  if (!account.error || isApiError(account.error, "unauthenticated")) return null;
  return (
    <main className="grid min-h-dvh place-items-center">
      <ErrorState error={account.error} onRetry={account.refetch} />
    </main>
  );
}

export function useOperator(): Operator {
  const operator = use(OperatorContext);
  if (!operator) throw new Error("useOperator works only inside <SignedIn>.");
  return operator;
}

/** Whether the server lets this operator use a route. An owner may, on their own sources only. */
export function useMay(route: Route): boolean {
  return useOperator().routes.includes(route);
}

/** Those of the pages, tabs or commands whose route this operator may use. */
export function useAllowed<T extends { needs?: Route }>(offered: readonly T[]): T[] {
  const { routes } = useOperator();
  return offered.filter(({ needs }) => !needs || routes.includes(needs));
}

/** The sources that this operator is limited to, if they are. */
export function useOwnSources(): string[] | undefined {
  const { sources } = useOperator();
  return sources.length > 0 ? sources : undefined;
}

/** Whether they may filter by this tool. A half-typed id is beyond an owner's reach, too. */
export function useMayName(toolId: string | null): boolean {
  const own = useOwnSources();
  return !toolId || !own || own.some((source) => toolId.startsWith(`${source}.`));
}
