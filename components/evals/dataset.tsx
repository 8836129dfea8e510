"use client";

import { Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useApiMutation, useApiQuery } from "@/components/api/hooks";
import type { Reply } from "@/components/api/routes";
import { useMay } from "@/components/shell/operator";
import { AllowedButton } from "@/components/ui/allowed";
import { ConfirmDialog } from "@/components/ui/dialog";
import { downloadText } from "@/components/ui/download";
import { formatCount } from "@/components/ui/format";
import { MenuItem, MenuSeparator, RowMenu } from "@/components/ui/menu";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { QueryState } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { stringifyJson } from "@/lib/client/json";
import { CaseDialog } from "./case-dialog";
import { CaseList } from "./case-list";
import { ReportList } from "./report-list";
import { RunButton } from "./run-button";
import { ThresholdsDialog } from "./thresholds-dialog";
import { UploadDialog } from "./upload-dialog";

type Stored = Reply<"GET /api/v1/datasets/{name}">;

export function Dataset({ name }: { name: string }): ReactNode {
  const dataset = useApiQuery("GET /api/v1/datasets/{name}", { params: { name } });
  return (
    <Page>
      <PageHeader
        title={name}
        back={{ href: "/evals", label: "Evals" }}
        description={dataset.data && formatCount(dataset.data.items.length, "case")}
        actions={dataset.data && <Actions dataset={dataset.data} />}
      />
      <QueryState query={dataset}>
        {({ items }) => (
          <Tabs
            label="Dataset"
            tabs={[
              {
                value: "cases",
                label: "Cases",
                content: <CaseList dataset={name} items={items} />,
              },
              { value: "reports", label: "Reports", content: <ReportList name={name} /> },
            ]}
          />
        )}
      </QueryState>
    </Page>
  );
}

/** A file that `toolcrib eval` and an upload both read. */
function download({ name, thresholds, items }: Stored): void {
  const text = stringifyJson({ thresholds, cases: items.map((item) => item.case) }, 2);
  downloadText(`${name}.json`, text, "application/json");
}

function Actions({ dataset }: { dataset: Stored }): ReactNode {
  const { name, items, writes, etag } = dataset;
  const disabled = !useMay("PUT /api/v1/datasets/{name}");
  const [open, setOpen] = useState<"add" | "thresholds" | "upload" | "delete">();
  const onClose = (): void => setOpen(undefined);
  return (
    <>
      <AllowedButton to="PUT /api/v1/datasets/{name}" onClick={() => setOpen("add")}>
        <Plus /> Add case
      </AllowedButton>
      <RunButton variant="primary" dataset={name} writes={writes} disabled={items.length === 0} />
      <RowMenu label={`Actions for ${name}`}>
        <MenuItem disabled={disabled} onSelect={() => setOpen("thresholds")}>
          Set thresholds
        </MenuItem>
        <MenuItem disabled={disabled} onSelect={() => setOpen("upload")}>
          Replace from a file
        </MenuItem>
        <MenuItem onSelect={() => download(dataset)}>Download as JSON</MenuItem>
        <MenuSeparator />
        <MenuItem danger disabled={disabled} onSelect={() => setOpen("delete")}>
          Delete
        </MenuItem>
      </RowMenu>
      {open === "add" && <CaseDialog dataset={name} like={items.at(-1)?.case} onClose={onClose} />}
      {open === "thresholds" && <ThresholdsDialog dataset={dataset} onClose={onClose} />}
      {open === "upload" && (
        <UploadDialog
          into={name}
          taken={[{ name, caseCount: items.length, etag }]}
          onClose={onClose}
        />
      )}
      {open === "delete" && <DeleteDialog dataset={dataset} onClose={onClose} />}
    </>
  );
}

function DeleteDialog({ dataset, onClose }: { dataset: Stored; onClose: () => void }): ReactNode {
  const { name, items } = dataset;
  const router = useRouter();
  const remove = useApiMutation("DELETE /api/v1/datasets/{name}", {
    success: `Deleted ${name}`,
    onSuccess: () => router.push("/evals"),
  });
  return (
    <ConfirmDialog
      title={`Delete ${name}?`}
      description={`Its ${formatCount(items.length, "case")} and its reports go for good, and a CI job that runs it by name will fail.`}
      submitLabel="Delete dataset"
      mutation={remove}
      onSubmit={() => remove.mutate({ params: { name } })}
      onClose={onClose}
    />
  );
}
