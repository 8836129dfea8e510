"use client";

import { ArrowRight, Check } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { Reply } from "@/components/api/routes";
import { useMay } from "@/components/shell/operator";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { cn } from "@/components/ui/class-names";

type Progress = Reply<"GET /api/v1/overview">["progress"];

const STEPS = [
  {
    id: "source",
    title: "Add a source",
    text: "Give the URL of an MCP server, or an OpenAPI spec. Each of its operations becomes a tool.",
    action: "Add a source",
    href: "/sources?add=true",
  },
  {
    id: "access",
    title: "Say who may use it",
    text: "A source without an access rule is eligible to nobody. Open it to everyone, or to some tenants, roles or plans.",
    action: "Open sources",
    href: "/sources",
  },
  {
    id: "search",
    title: "Search as one of your users",
    text: "See which tools that user is eligible for, and which few a request finds.",
    action: "Open the preview",
    href: "/preview",
  },
  {
    id: "key",
    title: "Create a key",
    text: "A service key lets your application start runs. A personal key connects one person’s MCP client.",
    action: "Create a key",
    href: "/keys?add=true",
  },
  {
    id: "call",
    title: "Make a first call",
    text: "Connect an agent or an MCP client and let it call a tool. Its trace appears under Runs.",
    action: "Connect an agent",
    href: "/connect",
  },
] satisfies ({ id: keyof Progress } & Record<string, string>)[];

export function FirstSteps({ progress }: { progress: Progress }): ReactNode {
  const mayChange = useMay("POST /api/v1/keys");
  const next = STEPS.find(({ id }) => !progress[id]);
  const done = STEPS.filter(({ id }) => progress[id]).length;
  return (
    <Section
      title="From a first source to a first call"
      description={!mayChange && "These steps need an admin."}
      actions={<span className="text-muted text-xs">{`${done} of ${STEPS.length} done`}</span>}
      flush
    >
      <ol className="divide-y">
        {STEPS.map((step, index) => (
          <li
            key={step.id}
            aria-current={step === next ? "step" : undefined}
            className="flex flex-wrap items-center gap-x-3 gap-y-2 px-4 py-3"
          >
            <span
              className={cn(
                "grid size-6 shrink-0 place-items-center rounded-full bg-subtle font-medium text-muted text-xs",
                step === next && "bg-accent-solid text-white",
                progress[step.id] && "bg-ok-soft text-ok",
              )}
            >
              {progress[step.id] ? <Check aria-label="Done" className="size-3.5" /> : index + 1}
            </span>
            <div className="min-w-0 flex-1 basis-56">
              <p className={cn("font-medium", progress[step.id] && "text-muted")}>{step.title}</p>
              {!progress[step.id] && <p className="text-muted">{step.text}</p>}
            </div>
            {mayChange && step === next && (
              <Button asChild variant="primary" className="max-sm:ml-9">
                <Link href={step.href}>
                  {step.action} <ArrowRight />
                </Link>
              </Button>
            )}
          </li>
        ))}
      </ol>
    </Section>
  );
}
