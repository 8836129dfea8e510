"use client";

import { Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Playground } from "@/components/playground/playground";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { useSide } from "./use-side";
import { ChooseDialog, UserCard } from "./user-card";
import { UserPicker } from "./user-picker";

/** An owner's playground. A preview would show them every source's tools and rules. */
export function OwnPlayground(): ReactNode {
  const side = useSide("first");
  const { request, choose } = side;
  const [describing, setDescribing] = useState(false);
  return (
    <Page>
      <PageHeader
        title="Playground"
        description="Search and call your own sources’ tools as a user would. Calls reach the real backend."
      />
      {side.chosen ? (
        <UserCard side={side} label="User" />
      ) : (
        <Section
          title="Choose a user"
          description="Your sources’ access rules decide which tools they get."
          actions={
            <Button variant="primary" onClick={() => setDescribing(true)}>
              <Pencil /> Describe a user
            </Button>
          }
        >
          <UserPicker base={request} onChoose={choose} />
        </Section>
      )}
      {side.chosen && request.principal.userId && (
        <Playground
          key={JSON.stringify(request)}
          request={request}
          onLimits={(limits) => choose({ ...request, limits })}
        />
      )}
      {describing && (
        <ChooseDialog
          side={side}
          base={request}
          startWith="describe"
          onClose={() => setDescribing(false)}
        />
      )}
    </Page>
  );
}
