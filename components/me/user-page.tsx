"use client";

import { ChevronLeft, Lock, LogIn } from "lucide-react";
import { parseAsString, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { isApiError } from "@/components/api/request";
import type { Reply } from "@/components/api/routes";
import { Logo } from "@/components/shell/logo";
import { useSteadyClicks } from "@/components/shell/use-steady-clicks";
import { Button } from "@/components/ui/button";
import { Card, Section } from "@/components/ui/card";
import { CodeBlock, Id } from "@/components/ui/code";
import { PageHeader } from "@/components/ui/page-layout";
import { EmptyState, QueryState } from "@/components/ui/states";
import { Clients } from "./clients";
import { Connections, OpenedConnection } from "./connections";
import { OpenedCall } from "./opened-call";
import { WaitingCalls } from "./waiting-calls";

type User = Reply<"GET /api/v1/me">;

const OPENED = { approval: parseAsString, connect: parseAsString };

export function UserPage({ signOutPath }: { signOutPath: string }): ReactNode {
  useSteadyClicks();
  const me = useApiQuery("GET /api/v1/me", {}, { refetchInterval: 5000 });
  const isSignedOut = isApiError(me.error, "unauthenticated");
  return (
    <div className="mx-auto flex max-w-2xl flex-col gap-5 px-4 pb-12">
      <header className="flex h-14 items-center gap-3 border-b">
        <Logo />
        {!isSignedOut && (
          <>
            <p className="min-w-0 flex-1 truncate text-right text-muted">{me.data?.name}</p>
            <form method="post" action={signOutPath}>
              <Button type="submit">Sign out</Button>
            </form>
          </>
        )}
      </header>
      <main className="flex flex-col gap-5">
        {isSignedOut ? (
          <SignedOut />
        ) : isApiError(me.error, "not_authorized") ? (
          <Suspended />
        ) : (
          <QueryState query={me}>
            {(user) => <Contents key={`${user.tenantId}/${user.userId}`} user={user} />}
          </QueryState>
        )}
      </main>
    </div>
  );
}

/** It waits for a click, or a tab that was left open would undo a sign-out in another. */
function SignedOut(): ReactNode {
  const signIn = (
    <Button variant="primary" onClick={() => location.reload()}>
      Sign in again
    </Button>
  );
  return (
    <Card role="alert">
      <EmptyState icon={LogIn} title="You are signed out" action={signIn}>
        Your session on this page has ended. Your clients stay connected.
      </EmptyState>
    </Card>
  );
}

function Suspended(): ReactNode {
  return (
    <Card role="alert">
      <EmptyState icon={Lock} title="Your access is suspended">
        Your clients can use no tools, and you can confirm nothing, until an administrator restores
        it. Your connections are kept.
      </EmptyState>
    </Card>
  );
}

function Contents({ user }: { user: User }): ReactNode {
  const [{ approval, connect }, open] = useQueryStates(OPENED, { history: "push", scroll: true });
  if (!approval && !connect) {
    return <Overview user={user} onOpen={(id) => open({ approval: id })} />;
  }
  return (
    <>
      <Button variant="ghost" className="-my-2 -ml-3 self-start" onClick={() => open(null)}>
        <ChevronLeft /> Your tools
      </Button>
      {approval && <OpenedCall key={approval} id={approval} userName={user.email ?? user.name} />}
      {!approval && connect && <OpenedConnection source={connect} />}
    </>
  );
}

function Overview({ user, onOpen }: { user: User; onOpen: (id: string) => void }): ReactNode {
  return (
    <>
      <PageHeader
        title="Your tools"
        description="Decide what your AI assistant may do in your name at work."
      />
      <WaitingCalls onOpen={onOpen} />
      <Connections />
      <Clients />
      <Section
        title="Add a client"
        description="In Claude, Cursor, VS Code or another MCP client, add a server with this URL. It will ask you to sign in."
      >
        <CodeBlock wrap label="Server URL" code={user.mcpUrl} />
      </Section>
      <p className="wrap-anywhere text-center text-muted text-xs">
        Signed in as {user.email ?? user.name}. Your administrator knows you as{" "}
        <Id>{user.userId}</Id> at <Id>{user.tenantId}</Id>.
      </p>
    </>
  );
}
