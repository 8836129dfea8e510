"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useApiMutation, useApiQuery } from "@/components/api/hooks";
import type { Reply } from "@/components/api/routes";
import { ToolLinks } from "@/components/sources/tool-links";
import { Callout } from "@/components/ui/callout";
import { ConfirmDialog } from "@/components/ui/dialog";
import { formatCount } from "@/components/ui/format";
import { MenuItem, RowMenu } from "@/components/ui/menu";
import { QueryState, Skeleton } from "@/components/ui/states";
import { isGuard } from "@/lib/access/policy-terms";

interface DeletePolicyProps {
  saved: Reply<"GET /api/v1/policies/{name}">;
  onDeleted: () => void;
}

export function DeletePolicy({ saved, onDeleted }: DeletePolicyProps): ReactNode {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <RowMenu label={`Actions for ${saved.name}`}>
        <MenuItem danger onSelect={() => setAsking(true)}>
          Delete
        </MenuItem>
      </RowMenu>
      {asking && (
        <DeleteDialog saved={saved} onDeleted={onDeleted} onClose={() => setAsking(false)} />
      )}
    </>
  );
}

function DeleteDialog({
  saved,
  onDeleted,
  onClose,
}: DeletePolicyProps & { onClose: () => void }): ReactNode {
  const { name, tools, sideEffects, etag } = saved;
  const router = useRouter();
  const coverage = useApiQuery(
    "POST /api/v1/policy-previews",
    { query: { name, alone: true, limit: 8 }, body: { tools, sideEffects } },
    { gcTime: 0 },
  );
  const remove = useApiMutation("DELETE /api/v1/policies/{name}", {
    success: `Deleted ${name}`,
    onSuccess() {
      onDeleted();
      router.replace("/policies");
    },
  });
  return (
    <ConfirmDialog
      title={`Delete ${name}?`}
      description={
        isGuard(saved)
          ? "It stops holding at the next call, in live runs too, and guards no tool that comes later."
          : "It asks and refuses nothing, so no call changes."
      }
      submitLabel="Delete policy"
      submitDisabled={coverage.isPending}
      mutation={remove}
      onSubmit={() => remove.mutate({ params: { name }, etag })}
      onClose={onClose}
    >
      {isGuard(saved) && (
        <QueryState query={coverage} loading={<Skeleton className="h-16" />}>
          {({ items, covers, alone }) => (
            <>
              {alone > 0 && (
                <Callout tone="warn" title={`${formatCount(alone, "tool")} will be unguarded`}>
                  <ToolLinks ids={items.map(({ id }) => id)} total={alone} />
                </Callout>
              )}
              {covers > alone && (
                <Callout>
                  {formatCount(covers - alone, "tool")} will be left to other policies or settings,
                  which may ask or refuse less.
                </Callout>
              )}
              {covers === 0 && <Callout>It covers no tool today.</Callout>}
            </>
          )}
        </QueryState>
      )}
    </ConfirmDialog>
  );
}
