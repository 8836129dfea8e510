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
    "not_an_operator",
    "The account that you used at your provider is not an operator here. Ask an admin to add its e-mail address, or use another account.",
  ],
  [
    "no_mapped_group",
    "None of your groups at your provider gives access here. Ask an admin to map one of them, or use another account.",
  ],
  [
    "no_groups",
    "Your provider did not tell Toolcrib your groups. Ask an admin to check the groups claim and its scope, or to add your e-mail address.",
  ],
  [
    "too_many_groups",
    "You are in too many groups for your provider to send. Ask its admin to send only those assigned to Toolcrib, or ask an admin here to add your e-mail address.",
  ],
  [
    "unverified",
    "Your provider has not verified your e-mail address. Verify it there, then try again.",
  ],
  [
    "no_email",
    "Your provider did not tell Toolcrib your e-mail address. Ask its admin to allow the email scope.",
  ],
  ["OAuthCallbackError", "Your provider did not sign you in. Try again, or use a password."],
  [
    "provider_down",
    "The single sign-on provider does not answer, or is not set up correctly. Try again shortly, or use a password.",
  ],
  ["no_answer", "Toolcrib did not answer. Check that it is running, then try again."],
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

/** Returns where to go next, or throws the code of the problem. */
async function begin(provider: string, fields: object): Promise<string> {
  // Without an answer to this, next-auth would leave the page for one of the browser's errors.
  if (!(await getProviders())) throw new Error("no_answer");
  const { error, code, url } = await signIn(provider, { ...fields, redirect: false });
  if (url) return url;
  throw new Error(
    provider === "oidc" && error === "Configuration" ? "provider_down" : (code ?? error),
  );
}

async function signInWithPassword(form: FormData, destination: string): Promise<void> {
  await begin("credentials", { ...Object.fromEntries(form), redirectTo: "/" });
  location.replace(destination);
}

async function goToProvider(destination: string): Promise<void> {
  location.assign(await begin("oidc", { redirectTo: destination }));
}

export function SignInForm(): ReactNode {
  const search = useSearchParams();
  const destination = (): string => returnUrl(search.get("next"), location.origin);
  const providers = useQuery({ queryKey: ["sign-in providers"], queryFn: getProviders });
  const attempt = useMutation({
    mutationFn: (form: FormData | "oidc") =>
      form === "oidc" ? goToProvider(destination()) : signInWithPassword(form, destination()),
  });
  const problem = attempt.isIdle
    ? (search.get("code") ?? search.get("error"))
    : attempt.error?.message;
  const isSingleSignOn = attempt.variables === "oidc";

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
        pending={!isSingleSignOn && (attempt.isPending || attempt.isSuccess)}
        // Until the page's script runs, the browser would send the form itself.
        disabled={providers.isPending}
      >
        Sign in
      </Button>
      {providers.data?.oidc && (
        <Button
          className="h-9"
          pending={isSingleSignOn && attempt.isPending}
          onClick={() => attempt.mutate("oidc")}
        >
          Continue with single sign-on
        </Button>
      )}
    </form>
  );
}
