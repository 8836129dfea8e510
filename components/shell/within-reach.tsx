"use client";

import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Page } from "@/components/ui/page-layout";
import { ForbiddenState } from "@/components/ui/states";
import { areaOf, DESTINATIONS, type Destination } from "./navigation";
import { useAllowed, useOwnSources } from "./operator";

/** The pages that this operator may use. Of two at one address, the first that they may. */
export function useDestinations(): Destination[] {
  return useAllowed(DESTINATIONS).filter(
    (page, _, allowed) => allowed.find(({ href }) => href === page.href) === page,
  );
}

/** Says why a page is closed, in place of one whose every request would be refused. */
export function WithinReach({ children }: { children: ReactNode }): ReactNode {
  const area = areaOf(usePathname());
  const isHere = ({ href }: Destination): boolean => href === area;
  const isOpen = useDestinations().some(isHere);
  const sources = useOwnSources();
  const page = DESTINATIONS.find(isHere);
  if (isOpen || !page) return children;
  return (
    <Page>
      <h1 className="sr-only">{page.label}</h1>
      <ForbiddenState>
        Your role does not open {page.label}.{sources && ` You own ${sources.join(", ")}.`}
      </ForbiddenState>
    </Page>
  );
}
