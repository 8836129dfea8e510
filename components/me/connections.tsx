"use client";

import { CircleCheck, Plug, SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useApiMutation, useApiQuery } from "@/components/api/hooks";
import type { Item } from "@/components/api/routes";
import { StatusDot } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card, Section } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/dialog";
import { RelativeTime } from "@/components/ui/relative-time";
import { EmptyState, QueryState } from "@/components/ui/states";
import { QueryRows, Row } from "./rows";

const LIST = "GET /api/v1/me/connections";
type Connection = Item<typeof LIST>;

const STATUSES: Record<Connection["status"], string> = {
  connected: "Connected",
  missing: "Not connected",
  expired: "Expired",
  moved: "The service has moved",
  address_refused: "Its address is no longer allowed",
};

function works({ status, needsMoreAccess }: Connection): boolean {
  return status === "connected" && !needsMoreAccess;
}

function noteOn(connection: Connection): string | undefined {
  const { per, canConnect } = connection;
  if (works(connection)) return per === "tenant" ? "Your whole organization shares it." : undefined;
  if (!canConnect) return "Ask your administrator to connect it.";
  if (per === "tenant")
    return "Your whole organization will act through the account that you connect.";
}

export function Connections(): ReactNode {
  return (
    <Section
      flush
      title="Connections"
      description="Your accounts at the services that your assistant uses."
    >
      <QueryRows
        query={useApiQuery(LIST, {})}
        empty="None of your tools needs an account of yours."
        rowOf={(one) => <ConnectionRow key={one.source} connection={one} />}
      />
    </Section>
  );
}

function ConnectionRow({ connection }: { connection: Connection }): ReactNode {
  const { source, status, needsMoreAccess, lastUsedAt } = connection;
  const tone = status === "missing" ? "neutral" : "warn";
  const note = noteOn(connection);
  const detail = (
    <>
      <StatusDot tone={works(connection) ? "ok" : tone}>
        {needsMoreAccess ? "Needs more access" : STATUSES[status]}
      </StatusDot>
      {lastUsedAt && (
        <>
          {" "}
          · used <RelativeTime at={lastUsedAt} />
        </>
      )}
      {note && <span className="block">{note}</span>}
    </>
  );
  return (
    <Row title={source} detail={detail}>
      {connection.canDisconnect && <Disconnect connection={connection} />}
      {connection.canConnect && !works(connection) && <Connect source={source} />}
    </Row>
  );
}

/** Where the link of a call leads, and where the provider's sign-in ends. */
export function OpenedConnection({ source }: { source: string }): ReactNode {
  const query = useApiQuery(LIST, {});
  return (
    <Card>
      <h1 className="sr-only">Connection</h1>
      <QueryState query={query}>
        {({ items }) => <NextStep connection={items.find((one) => one.source === source)} />}
      </QueryState>
    </Card>
  );
}

function NextStep({ connection }: { connection: Connection | undefined }): ReactNode {
  if (!connection) {
    return (
      <EmptyState icon={SearchX} title="There is nothing to connect here">
        None of your tools needs the connection that this link names.
      </EmptyState>
    );
  }
  const { source, canConnect, needsMoreAccess } = connection;
  if (works(connection)) {
    return (
      <EmptyState icon={CircleCheck} title={`Connected to ${source}`}>
        You can close this tab, go back to your conversation, and say that you have connected.
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon={Plug}
      title={`Connect to ${source}`}
      action={canConnect && <Connect source={source} />}
    >
      Your assistant needs {needsMoreAccess ? "more access to your" : "an"} account at {source}.{" "}
      {canConnect && "You will sign in there, and it never sees your password. "}
      {noteOn(connection)}
    </EmptyState>
  );
}

function Connect({ source }: { source: string }): ReactNode {
  const link = useApiMutation("POST /api/v1/me/connections/{name}/link", {
    toastErrors: true,
    onSuccess: ({ connectUrl }) => location.assign(connectUrl),
  });
  return (
    <Button
      variant="primary"
      aria-label={`Connect ${source}`}
      disabled={link.isPending}
      onClick={() => link.mutate({ params: { name: source } })}
    >
      Connect
    </Button>
  );
}

function Disconnect({ connection: { source, canConnect } }: { connection: Connection }): ReactNode {
  const [asking, setAsking] = useState(false);
  const disconnect = useApiMutation("DELETE /api/v1/me/connections/{name}", {
    success: `Disconnected ${source}`,
  });
  const again = canConnect
    ? "You can connect again at any time."
    : "Only an administrator can connect it again.";
  return (
    <>
      <Button aria-label={`Disconnect ${source}`} onClick={() => setAsking(true)}>
        Disconnect
      </Button>
      {asking && (
        <ConfirmDialog
          title={`Disconnect ${source}?`}
          description={`Your assistant can no longer act as you at ${source}, in any of your clients. ${again}`}
          submitLabel="Disconnect"
          mutation={disconnect}
          onSubmit={() => disconnect.mutate({ params: { name: source } })}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
