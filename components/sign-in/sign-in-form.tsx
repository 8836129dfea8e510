"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { getProviders, signIn } from "next-auth/react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";

const PROBLEMS = new Map([
  ["credentials", "That e-mail address and password do not match."],
  ["rate_limited", "Too many attempts. Wait 15 minutes, or ask an admin to reset your password."],
  [
    "AccessDenied",
    "That account is not an operator here, or its e-mail address is not verified. Ask an admin to add you.",
  ],
]);
const OTHER_PROBLEM =
  "Signing in did not work. Try again; if it goes on, the server's log says why.";

/** Where to go after signing in: the address asked for if it is on this origin, else the overview. */
function returnUrl(asked: string | null, origin: string): string {
  const url = asked && URL.canParse(asked, origin) ? new URL(asked, origin) : undefined;
  // Kept absolute: a path on its own can begin with two slashes, and so name another host.
  return url?.href.startsWith(`${origin}/`) && url.pathname !== "/sign-in"
    ? url.href
    : `${origin}/`;
}

export function SignInForm(): ReactNode {
  const search = useSearchParams();
  const destination = (): string => returnUrl(search.get("next"), location.origin);
  const providers = useQuery({ queryKey: ["sign-in providers"], queryFn: getProviders });
  const attempt = useMutation({
    async mutationFn(form: FormData) {
      const result = await signIn("credentials", {
        ...Object.fromEntries(form),
        redirect: false,
        redirectTo: "/",
      });
      if (result.error) throw new Error(result.code ?? result.error);
      location.replace(destination());
    },
  });
  const problem = attempt.isIdle ? search.get("error") : attempt.error?.message;

  return (
    <form
      method="post"
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        attempt.mutate(new FormData(event.currentTarget));
      }}
    >
      {problem && <Callout tone="danger">{PROBLEMS.get(problem) ?? OTHER_PROBLEM}</Callout>}
      <Field label="Email">
        <Input
          name="email"
          inputMode="email"
          autoComplete="username"
          autoCapitalize="none"
          required
          autoFocus
          className="h-9"
        />
      </Field>
      <Field label="Password">
        <Input
          name="password"
          type="password"
          autoComplete="current-password"
          required
          className="h-9"
        />
      </Field>
      <Button
        type="submit"
        variant="primary"
        className="mt-1 h-9"
        pending={attempt.isPending || attempt.isSuccess}
        // Until the page's script runs, the browser would send the form itself.
        disabled={providers.isPending}
      >
        Sign in
      </Button>
      {providers.data?.oidc && (
        <Button className="h-9" onClick={() => signIn("oidc", { redirectTo: destination() })}>
          Continue with single sign-on
        </Button>
      )}
    </form>
  );
}
