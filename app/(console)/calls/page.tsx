import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Calls } from "@/components/calls/calls";

export const metadata: Metadata = { title: "Calls" };

export default function CallsPage(): ReactNode {
  return <Calls />;
}
