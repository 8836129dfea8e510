"use client";

import { type ReactNode, useState } from "react";
import { useApiMutation, useApiQuery } from "@/components/api/hooks";
import type { Item } from "@/components/api/routes";
import { ClientHost } from "@/components/keys/client-host";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/dialog";
import { RelativeTime } from "@/components/ui/relative-time";
import { QueryRows, Row } from "./rows";

type Client = Item<"GET /api/v1/me/authorizations">;

export function Clients(): ReactNode {
  const query = useApiQuery("GET /api/v1/me/authorizations", { query: { limit: 200 } });
  return (
    <Section
      flush
      title="Clients"
      description="The apps that you have allowed to use tools in your name."
    >
      <QueryRows
        query={query}
        empty="You have allowed none yet. Add one with the URL below."
        rowOf={(client) => <ClientRow key={client.id} client={client} />}
      />
    </Section>
  );
}

function ClientRow({ client }: { client: Client }): ReactNode {
  const { id, clientName, createdAt, lastUsedAt } = client;
  const [asking, setAsking] = useState(false);
  const revoke = useApiMutation("DELETE /api/v1/me/authorizations/{id}", {
    success: `Revoked ${clientName}`,
  });
  const detail = (
    <>
      <ClientHost client={client} />
      <br />
      Allowed <RelativeTime at={createdAt} /> · {lastUsedAt ? "used " : "never used"}
      {lastUsedAt && <RelativeTime at={lastUsedAt} />}
    </>
  );
  return (
    <Row title={clientName} detail={detail}>
      <Button aria-label={`Revoke ${clientName}`} onClick={() => setAsking(true)}>
        Revoke
      </Button>
      {asking && (
        <ConfirmDialog
          title={`Revoke ${clientName}?`}
          description="It loses your tools at once, on every device. To use it again, you sign in from it again."
          submitLabel="Revoke"
          mutation={revoke}
          onSubmit={() => revoke.mutate({ params: { id } })}
          onClose={() => setAsking(false)}
        />
      )}
    </Row>
  );
}
