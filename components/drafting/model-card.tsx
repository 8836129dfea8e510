"use client";

import Link from "next/link";
import { type ReactNode, useState } from "react";
import { draftsHref } from "@/components/shell/navigation";
import type { Tool } from "@/components/tool/tool";
import { Allowed } from "@/components/ui/allowed";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { WithdrawDialog } from "./decisions";
import { Phrases } from "./phrases";

export function ModelCard({ tool: { id, source, modelCard } }: { tool: Tool }): ReactNode {
  const [isWithdrawing, setWithdrawing] = useState(false);
  if (!modelCard) return null;
  return (
    <Section
      title="Model-written phrases"
      actions={
        <Allowed to="POST /api/v1/sources/{name}/drafts/withdraw">
          <Button size="sm" onClick={() => setWithdrawing(true)}>
            Withdraw
          </Button>
        </Allowed>
      }
    >
      <Phrases phrases={modelCard.phrases} />
      <p className="wrap-anywhere mt-3 text-muted text-xs">
        Written by {modelCard.model}, and accepted from{" "}
        <Link className="link" href={`${draftsHref(source)}&status=accepted`}>
          the source's drafts
        </Link>
        . Search reads them with your card.
      </p>
      {isWithdrawing && (
        <WithdrawDialog
          source={source}
          selection={{ items: [{ toolId: id }] }}
          count={1}
          onClose={() => setWithdrawing(false)}
        />
      )}
    </Section>
  );
}
