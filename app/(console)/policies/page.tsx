import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Policies } from "@/components/policies/policies";

export const metadata: Metadata = { title: "Policies" };

export default function PoliciesPage(): ReactNode {
  return <Policies />;
}
