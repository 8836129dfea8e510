"use client";

import type { ReactNode } from "react";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { Tabs } from "@/components/ui/tabs";
import { ByTool } from "./by-tool";
import { CallLog } from "./call-log";

export function Calls(): ReactNode {
  return (
    <Page>
      <PageHeader title="Calls" description="Who called what, when, and what came of it." />
      <Tabs
        label="Calls"
        tabs={[
          { value: "log", label: "Log", content: <CallLog /> },
          { value: "tools", label: "By tool", content: <ByTool /> },
        ]}
      />
    </Page>
  );
}
