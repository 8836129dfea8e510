import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Connect } from "@/components/connect/connect";
import { SUGGESTED_LIMITS } from "@/lib/platform/context-limits";

export const metadata: Metadata = { title: "Connect" };

export default function ConnectPage(): ReactNode {
  return <Connect limits={SUGGESTED_LIMITS} />;
}
