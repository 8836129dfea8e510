import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AgentEditor } from "@/components/agents/agent-editor";
import { SUGGESTED_LIMITS } from "@/lib/platform/context-limits";

export const metadata: Metadata = { title: "Agent" };

export default async function AgentPage(props: {
  params: Promise<{ name: string }>;
}): Promise<ReactNode> {
  const { name } = await props.params;
  return <AgentEditor key={name} name={name} suggested={SUGGESTED_LIMITS} />;
}
