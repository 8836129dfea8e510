import type { Metadata } from "next";
import type { ReactNode } from "react";
import { PolicyEditor } from "@/components/policies/policy-editor";

export const metadata: Metadata = { title: "Policy" };

export default async function PolicyPage(props: {
  params: Promise<{ name: string }>;
}): Promise<ReactNode> {
  const { name } = await props.params;
  return <PolicyEditor key={name} name={name} />;
}
