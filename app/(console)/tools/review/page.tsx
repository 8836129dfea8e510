import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Review } from "@/components/tools/review/review";

export const metadata: Metadata = { title: "Review" };

// Every tool's id holds a dot, so none is hidden by this page.
export default function ReviewPage(): ReactNode {
  return <Review />;
}
