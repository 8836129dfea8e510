"use client";

import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Page } from "@/components/ui/page-layout";
import { ForbiddenState } from "@/components/ui/states";
import { DESTINATIONS, type Destination } from "./navigation";
import { opens } from "./opens";
import { useAllowed, useOperator } from "./operator";

/** The pages that this operator may use. Of two at one address, the first that they may. */
export function useDestinations(): Destination[] {
  return useAllowed(DESTINATIONS).filter(
    (page, _, allowed) => allowed.find(({ href }) => href === page.href) === page,
  );
}

/** Says why a page is closed, in place of one whose every request would be refused. */
export function WithinReach({ children }: { children: ReactNode }): ReactNode {
  const path = usePathname();
  const operator = useOperator();
  if (opens(operator, path)) return children;
  const { sources } = operator;
  return (
    <Page>
      <h1 className="sr-only">No access</h1>
      <ForbiddenState>
        Your role does not open this page.{sources.length > 0 && ` You own ${sources.join(", ")}.`}
      </ForbiddenState>
    </Page>
  );
}
