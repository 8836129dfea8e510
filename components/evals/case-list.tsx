"use client";

import { FlaskConical } from "lucide-react";
import { parseAsString, useQueryState } from "nuqs";
import { type ReactNode, useState } from "react";
import { useApiMutation } from "@/components/api/hooks";
import type { Item } from "@/components/api/routes";
import { useMay } from "@/components/shell/operator";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Id, JsonView } from "@/components/ui/code";
import { type Column, DataTable, Pager } from "@/components/ui/data-table";
import { ConfirmDialog, Dialog } from "@/components/ui/dialog";
import { SearchInput } from "@/components/ui/input";
import { MenuItem, RowMenu } from "@/components/ui/menu";
import { EmptyState } from "@/components/ui/states";
import type { EvalCase } from "@/lib/gate/case";
import { CaseDialog, GoneCaseDialog } from "./case-dialog";
import { usePages } from "./use-pages";

type Stored = Item<"GET /api/v1/datasets/{name}">;

function Expected({ one }: { one: EvalCase }): ReactNode {
  const { acceptable, call } = one;
  const tools = acceptable.length === 0 && call ? [call.tool] : acceptable;
  if (tools.length === 0) return one.noTool && <span className="text-muted">No tool</span>;
  return tools.map((id) => (
    <Id key={id} className="block">
      {id}
    </Id>
  ));
}

function AlsoChecked({ one }: { one: EvalCase }): ReactNode {
  const labels = [
    one.avoid?.length && `${one.avoid.length} to avoid`,
    one.forbidden?.length && `${one.forbidden.length} forbidden`,
    one.ask ? "Model asks" : (one.candidates || one.arguments) && "Model",
    one.call && (one.call.outcome ? "Call is sent" : one.call.decision),
  ];
  return (
    <span className="flex flex-wrap gap-1">
      {labels.map((label) => (label ? <Badge key={label}>{label}</Badge> : null))}
    </span>
  );
}

const COLUMNS: Column<Stored>[] = [
  {
    header: "Case",
    cell: ({ case: one }) => (
      <span className="flex flex-wrap items-center gap-x-2">
        <span className="wrap-anywhere line-clamp-2">{one.name ?? one.query}</span>
        {one.labelledBy && <Badge title={`By ${one.labelledBy}`}>Model-labelled</Badge>}
      </span>
    ),
  },
  {
    header: "As",
    hideBelow: "lg",
    className: "whitespace-nowrap text-muted",
    cell: ({ case: { principal } }) => `${principal.tenantId} / ${principal.userId}`,
  },
  { header: "Tool", hideBelow: "sm", cell: (item) => <Expected one={item.case} /> },
  { header: "Also checks", hideBelow: "xl", cell: (item) => <AlsoChecked one={item.case} /> },
];

export function CaseList({ dataset, items }: { dataset: string; items: Stored[] }): ReactNode {
  const mayChange = useMay("PUT /api/v1/datasets/{name}/cases/{key}");
  const [filter, setFilter] = useQueryState("q", parseAsString.withDefault(""));
  const [openKey, setOpenKey] = useQueryState("case");
  const [removing, setRemoving] = useState<Stored>();
  const matching = items.filter((item) =>
    JSON.stringify(Object.values(item.case)).toLowerCase().includes(filter.toLowerCase()),
  );
  const { rows, paging } = usePages(matching, "cases");
  const listed = items.find(({ key }) => key === openKey);
  // Held, so that someone else's change to a case does not close the dialog of its editor.
  const [held, setHeld] = useState(listed);
  if (listed && listed !== held) setHeld(listed);
  const open = held?.key === openKey ? held : undefined;
  const close = (): void => void setOpenKey(null);
  const actions: Column<Stored> = {
    header: "Actions",
    hideHeader: true,
    align: "right",
    cell: (item) => (
      <RowMenu label={`Actions for ${item.case.name ?? item.case.query}`}>
        <MenuItem onSelect={() => setOpenKey(item.key)}>Edit</MenuItem>
        <MenuItem danger onSelect={() => setRemoving(item)}>
          Remove
        </MenuItem>
      </RowMenu>
    ),
  };
  return (
    <div className="flex flex-col gap-3">
      <SearchInput
        label="Filter cases"
        className="sm:max-w-xs"
        value={filter}
        onChange={(event) => setFilter(event.target.value)}
      />
      <Card className="overflow-clip">
        {rows.length > 0 ? (
          <DataTable
            label="Cases"
            columns={mayChange ? [...COLUMNS, actions] : COLUMNS}
            rows={rows}
            rowKey={({ key }) => key}
            onOpen={({ key }) => setOpenKey(key)}
          />
        ) : (
          <EmptyState icon={FlaskConical} title={filter ? "No case matches" : "No cases yet"}>
            {filter ? "Try a word of its query, or a tool's id." : "Add one, or upload a file."}
          </EmptyState>
        )}
        <Pager paging={paging} total={matching.length} />
      </Card>
      {open && mayChange && (
        <CaseDialog
          key={open.key}
          dataset={dataset}
          stored={open}
          isGone={!listed}
          onClose={close}
        />
      )}
      {open && !mayChange && (
        <Dialog size="lg" title="Case" onClose={close}>
          <JsonView label="Case" value={open.case} wrap />
        </Dialog>
      )}
      {openKey && !open && (
        <GoneCaseDialog key={openKey} dataset={dataset} caseKey={openKey} onClose={close} />
      )}
      {removing && (
        <RemoveDialog dataset={dataset} stored={removing} onClose={() => setRemoving(undefined)} />
      )}
    </div>
  );
}

function RemoveDialog(props: { dataset: string; stored: Stored; onClose: () => void }): ReactNode {
  const { dataset: name, stored, onClose } = props;
  const remove = useApiMutation("DELETE /api/v1/datasets/{name}/cases/{key}", {
    success: "Case removed",
    onSuccess: onClose,
  });
  return (
    <ConfirmDialog
      title="Remove this case?"
      description={`Later runs of ${name} will not check it. Earlier reports keep it.`}
      submitLabel="Remove case"
      mutation={remove}
      onSubmit={() => remove.mutate({ params: { name, key: stored.key } })}
      onClose={onClose}
    >
      <p className="wrap-anywhere line-clamp-4 border-l-2 pl-3">{stored.case.query}</p>
    </ConfirmDialog>
  );
}
