"use client";

import { KeyRound } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { CreateKeyDialog } from "@/components/keys/create-key-dialog";
import { type NewKey, useNewKeys } from "@/components/keys/new-keys";
import { useMay } from "@/components/shell/operator";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { CodeBlock, Id } from "@/components/ui/code";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { Prose } from "@/components/ui/prose";
import { type Tab, Tabs } from "@/components/ui/tabs";
import type { ContextLimits } from "@/lib/platform/context-limits";
import { aboutLimits, RECIPES, type Recipe } from "./recipes";

type KeyKind = Recipe["keyKind"];

const ABOUT_KEY: Record<KeyKind, string> = {
  personal: "It stands for one user. The client can find and call only what that user may use.",
  service: "It can start a run for any user, so it belongs on your server and never in a browser.",
};

function Step(props: { number: number; title: string; children: ReactNode }): ReactNode {
  return (
    <li className="flex gap-3">
      <span className="grid size-6 shrink-0 place-items-center rounded-full border bg-canvas font-medium text-muted text-xs">
        {props.number}
      </span>
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        <h2 className="font-semibold leading-6">{props.title}</h2>
        {props.children}
      </div>
    </li>
  );
}

interface StepsProps {
  recipe: Recipe;
  limits: ContextLimits;
  created: NewKey | undefined;
  onCreate: () => void;
}

function Steps({ recipe, limits, created, onCreate }: StepsProps): ReactNode {
  const { keyKind, label, where, code, next } = recipe;
  const mayCreate = useMay("POST /api/v1/keys");
  const key = created?.key ?? `YOUR_${keyKind.toUpperCase()}_KEY`;
  const limitsNote = (
    <p className="text-muted">
      <Prose>{aboutLimits(keyKind, limits)}</Prose>
    </p>
  );
  return (
    <ol className="flex flex-col gap-7">
      <Step number={1} title={`Get a ${keyKind} key`}>
        <p className="text-muted">
          {ABOUT_KEY[keyKind]} {!mayCreate && "Ask an admin for one."}
        </p>
        {keyKind === "personal" && limitsNote}
        {created && (
          <Callout tone="ok" title={`The key "${created.name}" is filled in below`}>
            Copy the setup before you press Done above.
          </Callout>
        )}
        {mayCreate && (
          <Button variant={created ? "secondary" : "primary"} onClick={onCreate} className="w-fit">
            <KeyRound />
            {created ? "Create another" : `Create a ${keyKind} key`}
          </Button>
        )}
      </Step>
      <Step number={2} title={keyKind === "personal" ? `Add Toolcrib to ${label}` : "Start a run"}>
        <p className="text-muted">
          <Prose>{where}</Prose>
        </p>
        <CodeBlock label={`Setup for ${label}`} code={code(location.origin, key, limits)} />
        {keyKind === "service" && limitsNote}
      </Step>
      <Step number={3} title="Use it">
        <p className="text-muted">
          <Prose>{next}</Prose>
        </p>
        <p className="text-muted">
          Each search and call shows up under{" "}
          <Link href="/runs" className="link">
            Runs
          </Link>
          . The{" "}
          <Link href="/reference" className="link">
            API reference
          </Link>{" "}
          has every route.
        </p>
      </Step>
    </ol>
  );
}

/** `limits` are those that the setups suggest. */
export function Connect({ limits }: { limits: ContextLimits }): ReactNode {
  const { keys } = useNewKeys();
  const [creating, setCreating] = useState<KeyKind>();
  const tabOf = (recipe: Recipe): Tab => ({
    value: recipe.value,
    label: recipe.label,
    content: (
      <Steps
        recipe={recipe}
        limits={limits}
        created={keys.find(({ kind }) => kind === recipe.keyKind)}
        onCreate={() => setCreating(recipe.keyKind)}
      />
    ),
  });
  const [first, ...rest] = RECIPES;
  return (
    <Page className="max-w-4xl">
      <PageHeader
        title="Connect"
        description={
          <>
            Any MCP client can use <Id copy>{`${location.origin}/api/mcp`}</Id>
          </>
        }
      />
      <Tabs label="Client" param="client" tabs={[tabOf(first), ...rest.map(tabOf)]} />
      {creating && <CreateKeyDialog only={creating} onClose={() => setCreating(undefined)} />}
    </Page>
  );
}
