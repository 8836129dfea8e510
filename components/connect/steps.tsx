import { KeyRound } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { NewKey } from "@/components/keys/new-keys";
import { useMay } from "@/components/shell/operator";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { CodeBlock } from "@/components/ui/code";
import { Prose } from "@/components/ui/prose";
import type { ContextLimits } from "@/lib/platform/context-limits";
import { aboutLimits, type Recipe } from "./recipes";

const ABOUT_KEY: Record<Recipe["keyKind"], string> = {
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

interface KeyStepsProps {
  recipe: Recipe;
  limits: ContextLimits;
  created: NewKey | undefined;
  onCreate: () => void;
}

export function KeySteps({ recipe, limits, created, onCreate }: KeyStepsProps): ReactNode {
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

interface SignInStepsProps {
  label: string;
  signIn: NonNullable<Recipe["signIn"]>;
  url: string;
}

export function SignInSteps({ label, signIn, url }: SignInStepsProps): ReactNode {
  const ownPage = new URL("/me", url).href;
  return (
    <ol className="flex flex-col gap-7">
      <Step number={1} title={`Add Toolcrib to ${label}`}>
        <p className="text-muted">
          <Prose>{signIn.where}</Prose>
        </p>
        <CodeBlock label={`Setup for ${label}`} code={signIn.code(url)} />
      </Step>
      <Step number={2} title="Sign in">
        <p className="text-muted">
          <Prose>{signIn.next}</Prose> A browser opens: sign in with your company account, and allow
          the client.
        </p>
      </Step>
      <Step number={3} title="Use it">
        <p className="text-muted">
          The client can find and call only what you may use. Your clients, your connections and the
          calls that wait for you are at{" "}
          <a href={ownPage} className="link wrap-anywhere">
            {ownPage}
          </a>
          .
        </p>
      </Step>
    </ol>
  );
}
