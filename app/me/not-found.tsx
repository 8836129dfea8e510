import type { ReactNode } from "react";
import { Logo } from "@/components/shell/logo";
import { Id } from "@/components/ui/code";

export default function NoUserPage(): ReactNode {
  return (
    <main className="mx-auto flex min-h-dvh max-w-md flex-col items-center justify-center p-6 text-center">
      <Logo />
      <h1 className="mt-6 font-semibold text-xl tracking-tight">Users do not sign in here</h1>
      <p className="mt-1 text-muted">
        This page shows your clients, your connections and the calls that wait for you, once an
        administrator has turned on <Id>TOOLCRIB_MCP_SIGN_IN</Id>.
      </p>
    </main>
  );
}
