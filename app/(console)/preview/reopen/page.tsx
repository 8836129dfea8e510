import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ReopenPage } from "@/components/playground/reopen-page";

export const metadata: Metadata = { title: "Playground" };

export default function Reopen(): ReactNode {
  return <ReopenPage />;
}
