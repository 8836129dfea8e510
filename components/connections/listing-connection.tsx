"use client";

import { type ReactNode, useState } from "react";
import { useApiMutation } from "@/components/api/hooks";
import { type Source, settingsOf } from "@/components/sources/draft";
import { Allowed } from "@/components/ui/allowed";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/dialog";
import { RelativeTime } from "@/components/ui/relative-time";
import type { ListingConnection as Listing } from "@/lib/catalog/connection-view";
import { ConnectionStatus } from "./status";

const PATH = "/api/v1/sources/{name}/listing-connection";

export function canListAsOperator(source: Source): boolean {
  return source.type === "mcp" && settingsOf(source).connections?.oauth !== undefined;
}

/** Leaves for the provider, which leads back to the source's page. */
export function ListAsMeButton({ source }: { source: Source }): ReactNode {
  const link = useApiMutation(`POST ${PATH}`, {
    toastErrors: true,
    onSuccess: ({ connectUrl }) => location.assign(connectUrl),
  });
  if (!canListAsOperator(source)) return null;
  return (
    <Allowed to="POST /api/v1/sources/{name}/listing-connection">
      <Button
        size="sm"
        className="text-fg"
        pending={link.isPending}
        onClick={() => link.mutate({ params: { name: source.name } })}
      >
        List as me
      </Button>
    </Allowed>
  );
}

export function ListingConnection(props: { source: Source; listing?: Listing }): ReactNode {
  const { source, listing } = props;
  const [removing, setRemoving] = useState<Listing>();
  return (
    <Card
      role="region"
      aria-label="Listing"
      className="mb-2 flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3"
    >
      <div className="wrap-anywhere min-w-0 flex-1 basis-72">
        <h2 className="font-semibold">
          Its tools are listed {listing ? `as ${listing.operator}` : "as the source itself"}
        </h2>
        <p className="text-muted text-xs">
          {listing ? (
            <>
              Only syncs use this connection, never a call. Made{" "}
              <RelativeTime at={listing.createdAt} />.
            </>
          ) : (
            "If the server lists them only to someone who is signed in, an admin can lend their account. No call uses it."
          )}
        </p>
      </div>
      {listing && <ConnectionStatus status={listing.status} />}
      <div className="flex gap-2 empty:hidden">
        <ListAsMeButton source={source} />
        {listing && (
          <Allowed to="POST /api/v1/sources/{name}/listing-connection">
            <Button size="sm" onClick={() => setRemoving(listing)}>
              Remove
            </Button>
          </Allowed>
        )}
      </div>
      {removing && (
        <RemoveListingDialog
          name={source.name}
          operator={removing.operator}
          onClose={() => setRemoving(undefined)}
        />
      )}
    </Card>
  );
}

function RemoveListingDialog(props: {
  name: string;
  operator: string;
  onClose: () => void;
}): ReactNode {
  const { name, operator, onClose } = props;
  const remove = useApiMutation(`DELETE ${PATH}`, {
    success: `${name} is no longer listed as ${operator}`,
    onSuccess: onClose,
  });
  return (
    <ConfirmDialog
      title={`Stop listing ${name} as ${operator}?`}
      description="Syncs will use the source’s own credentials, and fail if the server wants a signed-in user. No user’s connection changes."
      submitLabel="Remove connection"
      mutation={remove}
      onSubmit={() => remove.mutate({ params: { name } })}
      onClose={onClose}
    />
  );
}
