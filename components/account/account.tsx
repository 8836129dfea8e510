"use client";

import { signIn } from "next-auth/react";
import { useTheme } from "next-themes";
import { type ReactNode, useState } from "react";
import { useApiMutation } from "@/components/api/hooks";
import { ROLES } from "@/components/operators/roles";
import { useOperator } from "@/components/shell/operator";
import { THEMES } from "@/components/shell/themes";
import { Button } from "@/components/ui/button";
import { FormError } from "@/components/ui/callout";
import { Fact, Facts, Section } from "@/components/ui/card";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Kbd } from "@/components/ui/kbd";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { toast } from "@/components/ui/toast";
import { Segmented } from "@/components/ui/toggles";
import { NewPasswordField } from "./new-password-field";

const SHORTCUTS = [
  { keys: ["Ctrl or ⌘", "K"], does: "Open the command palette" },
  { keys: ["G"], does: "Then a page's letter, which the palette shows: go to that page" },
  { keys: ["/"], does: "Search the page's list" },
  { keys: ["J", "K"], does: "Move between the rows of a table" },
];

export function Account(): ReactNode {
  const { email, role, sources, groups, hasPassword } = useOperator();
  const { theme = "system", setTheme } = useTheme();
  return (
    <Page className="max-w-3xl">
      <PageHeader title="Account" />
      <Section title="Profile">
        <Facts>
          <Fact label="Email">{email}</Fact>
          <Fact label="Role">
            {ROLES[role].label} <span className="text-muted">· {ROLES[role].can}</span>
          </Fact>
          {role === "owner" && <Fact label="Sources">{sources.join(", ")}</Fact>}
          {groups && <Fact label="Through">{groups.join("; ")}</Fact>}
          <Fact label="Theme">
            <Segmented label="Theme" value={theme} options={THEMES} onChange={setTheme} />
          </Fact>
        </Facts>
      </Section>
      <Section title="Password" description="Changing it signs you out in every other browser.">
        {hasPassword ? (
          <PasswordForm email={email} />
        ) : (
          <p className="text-muted">
            You use single sign-on.{" "}
            {groups
              ? "Your access comes from your groups there, so you have no password."
              : "An admin can also give you a password."}
          </p>
        )}
      </Section>
      <Section title="Keyboard">
        <ul className="space-y-2">
          {SHORTCUTS.map(({ keys, does }) => (
            <li key={does} className="flex gap-4">
              <span className="flex w-24 shrink-0 gap-1">
                {keys.map((key) => (
                  <Kbd key={key}>{key}</Kbd>
                ))}
              </span>
              {does}
            </li>
          ))}
        </ul>
      </Section>
    </Page>
  );
}

function PasswordForm({ email }: { email: string }): ReactNode {
  const [currentPassword, setCurrentPassword] = useState("");
  const [newPassword, setNewPassword] = useState("");
  const change = useApiMutation("PUT /api/v1/account/password", {
    async onSuccess(_, { body }) {
      // The change ended this session with the others.
      await signIn("credentials", { email, password: body.newPassword, redirect: false });
      setCurrentPassword("");
      setNewPassword("");
      toast.success("Password changed");
    },
  });
  return (
    <form
      className="flex max-w-sm flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        change.mutate({ body: { currentPassword, newPassword } });
      }}
    >
      <input hidden readOnly autoComplete="username" value={email} />
      <Field label="Current password">
        <Input
          type="password"
          autoComplete="current-password"
          required
          value={currentPassword}
          onChange={(event) => setCurrentPassword(event.target.value)}
        />
      </Field>
      <NewPasswordField label="New password" value={newPassword} onChange={setNewPassword} />
      <FormError error={change.error} />
      <Button type="submit" variant="primary" pending={change.isPending} className="self-start">
        Change password
      </Button>
    </form>
  );
}
