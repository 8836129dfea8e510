"use client";

import { parseAsStringLiteral, useQueryState } from "nuqs";
import { type ReactNode, useState } from "react";
import { CreateKeyDialog } from "@/components/keys/create-key-dialog";
import { useNewKeys } from "@/components/keys/new-keys";
import { useOperator } from "@/components/shell/operator";
import { Card } from "@/components/ui/card";
import { CodeBlock, Id } from "@/components/ui/code";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { type Tab, Tabs } from "@/components/ui/tabs";
import { Segmented } from "@/components/ui/toggles";
import type { ContextLimits } from "@/lib/platform/context-limits";
import { RECIPES, type Recipe } from "./recipes";
import { KeySteps, SignInSteps } from "./steps";

const WAYS = [
  { value: "sign-in", label: "Sign in" },
  { value: "key", label: "Use a personal key" },
] as const;

function SharedUrl({ url }: { url: string }): ReactNode {
  return (
    <Card className="flex flex-col gap-2 p-4">
      <h2 className="font-semibold">Give everyone this URL</h2>
      <CodeBlock label="MCP URL" code={url} wrap className="text-sm" />
      <p className="text-muted">
        Each person pastes it into their MCP client and signs in with their company account. They
        need no key, and signing in does not open this console.
      </p>
    </Card>
  );
}

/** `limits` are those that the setups suggest. */
export function Connect({ limits }: { limits: ContextLimits }): ReactNode {
  const { signInUrl } = useOperator();
  const { keys } = useNewKeys();
  const [creating, setCreating] = useState<Recipe["keyKind"]>();
  const [way, setWay] = useQueryState(
    "with",
    parseAsStringLiteral(WAYS.map(({ value }) => value)).withDefault("sign-in"),
  );

  function contentOf(recipe: Recipe): ReactNode {
    const { signIn, label, keyKind } = recipe;
    const withKey = (
      <KeySteps
        recipe={recipe}
        limits={limits}
        created={keys.find(({ kind }) => kind === keyKind)}
        onCreate={() => setCreating(keyKind)}
      />
    );
    if (!signInUrl || !signIn) return withKey;
    return (
      <div className="flex flex-col gap-5">
        <div className="w-fit">
          <Segmented label="How to connect" value={way} options={WAYS} onChange={setWay} />
        </div>
        {way === "key" ? withKey : <SignInSteps label={label} signIn={signIn} url={signInUrl} />}
      </div>
    );
  }

  const tabOf = (recipe: Recipe): Tab => ({ ...recipe, content: contentOf(recipe) });
  const [first, ...rest] = RECIPES;
  return (
    <Page className="max-w-4xl">
      <PageHeader
        title="Connect"
        description={
          !signInUrl && (
            <>
              Any MCP client can use <Id copy>{`${location.origin}/api/mcp`}</Id> with a key. With{" "}
              <Id>TOOLCRIB_MCP_SIGN_IN</Id>, people need only that URL.
            </>
          )
        }
      />
      {signInUrl && <SharedUrl url={signInUrl} />}
      <Tabs label="Client" param="client" tabs={[tabOf(first), ...rest.map(tabOf)]} />
      {creating && <CreateKeyDialog only={creating} onClose={() => setCreating(undefined)} />}
    </Page>
  );
}
