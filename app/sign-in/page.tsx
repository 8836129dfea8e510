import type { Metadata } from "next";
import { type ReactNode, Suspense } from "react";
import { Logo } from "@/components/shell/logo";
import { SignInForm } from "@/components/sign-in/sign-in-form";
import { Card } from "@/components/ui/card";
import { Id } from "@/components/ui/code";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage(props: {
  searchParams: Promise<{ next?: string | string[] }>;
}): Promise<ReactNode> {
  const { next } = await props.searchParams;
  const isConnecting =
    URL.parse(String(next), "http://localhost")?.pathname === "/api/connections/confirm";
  return (
    <main className="mx-auto flex min-h-dvh max-w-sm flex-col items-center gap-6 px-4 pt-[16dvh] pb-8">
      <Logo />
      <Card className="w-full p-6 shadow-xs">
        <h1 className="mb-5 font-semibold text-lg tracking-tight">
          {isConnecting ? "Sign in to finish connecting" : "Sign in to the console"}
        </h1>
        <Suspense>
          <SignInForm />
        </Suspense>
      </Card>
      <p className="text-center text-muted text-xs leading-5">
        {isConnecting ? (
          "Sign in as the user that the link was made for, so that nobody else’s account is connected."
        ) : (
          <>
            The first start prints a password. For a new one, run
            <br />
            <Id>toolcrib operators reset-password EMAIL</Id>
          </>
        )}
      </p>
    </main>
  );
}
