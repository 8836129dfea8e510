"use client";

import { KeyRound } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import type { Reply } from "@/components/api/routes";
import { useKept } from "@/components/drafts/use-kept";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";

export type NewKey = Reply<"POST /api/v1/keys">;

interface NewKeys {
  /** Newest first. */
  keys: NewKey[];
  show: (key: NewKey) => void;
  forget: (id: string) => void;
}

/** The keys made in this tab, until their owner says that they have them. */
export function useNewKeys(): NewKeys {
  const [keys = [], setKeys] = useKept<NewKey[]>("new keys", { secret: true });
  return {
    keys,
    show: (key) => setKeys((now = []) => [key, ...now]),
    forget: (id) =>
      setKeys((now = []) => {
        const others = now.filter((key) => key.id !== id);
        return others.length > 0 ? others : undefined;
      }),
  };
}

function bringIntoView(notice: HTMLElement | null): void {
  notice?.scrollIntoView({ block: "center" });
}

/** Stands above every page, so that no link, key press or Back loses what cannot be shown again. */
export function NewKeyNotices(): ReactNode {
  const { keys, forget } = useNewKeys();
  const isConnecting = usePathname() === "/connect";
  return keys.map(({ id, name, key }) => (
    <section
      key={id}
      ref={bringIntoView}
      aria-label={`New key ${name}`}
      className="border-b bg-accent-soft"
    >
      <div className="mx-auto flex max-w-7xl flex-col gap-2.5 p-4 sm:px-8">
        <div role="alert">
          <p className="wrap-anywhere flex items-center gap-2 font-semibold">
            <KeyRound className="size-4 shrink-0 text-accent" /> Copy the key for {name}
          </p>
          <p className="text-muted">
            Toolcrib keeps only a hash, so it cannot be shown again once you are done or reload.
          </p>
        </div>
        <div className="flex flex-wrap items-center gap-x-4 gap-y-2.5">
          <div className="min-w-0 max-w-xl flex-1 basis-96">
            <CodeBlock label="Key" code={key} wrap />
          </div>
          <Button variant="primary" onClick={() => forget(id)}>
            Done, I have it
          </Button>
          {!isConnecting && (
            <Link href="/connect" className="link">
              How to connect with it
            </Link>
          )}
        </div>
      </div>
    </section>
  ));
}
