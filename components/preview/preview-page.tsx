"use client";

import { Columns2, Pencil } from "lucide-react";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import { type ReactNode, useEffect, useState } from "react";
import { useKept } from "@/components/drafts/use-kept";
import { Playground } from "@/components/playground/playground";
import { useMay } from "@/components/shell/operator";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { cn } from "@/components/ui/class-names";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { LoadingState } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { Segmented } from "@/components/ui/toggles";
import { OwnPlayground } from "./own-playground";
import { type Previewed, SnapshotTable } from "./snapshot-table";
import { nameOf, type Side, useSide } from "./use-side";
import { ChooseDialog, UserCard } from "./user-card";
import { UserPicker } from "./user-picker";

export function PreviewPage(): ReactNode {
  return useMay("POST /api/v1/snapshots/preview") ? <Previews /> : <OwnPlayground />;
}

function Previews(): ReactNode {
  const first = useSide("first");
  const second = useSide("second");
  const [adding, setAdding] = useState(false);
  return (
    <Page>
      <PageHeader
        title="Preview"
        description="See which tools a user would get and why, then search and call as they would."
        actions={
          first.chosen &&
          !second.chosen && (
            <Button onClick={() => setAdding(true)}>
              <Columns2 /> Compare with another user
            </Button>
          )
        }
      />
      <WayBack side={first} />
      {first.chosen ? (
        <>
          <div className={cn("grid gap-4", second.chosen && "md:grid-cols-2")}>
            <UserCard side={first} label="First user" />
            {second.chosen && <UserCard side={second} label="Second user" removable />}
          </div>
          {first.preview.data ? (
            <Views
              first={first}
              second={second}
              mine={{ name: nameOf(first.request), preview: first.preview.data }}
            />
          ) : (
            !first.preview.error && <LoadingState />
          )}
        </>
      ) : (
        <Section
          title="Choose a user"
          description="Previewing starts no run and changes nothing."
          actions={
            <Button variant="primary" onClick={() => setAdding(true)}>
              <Pencil /> Describe a user
            </Button>
          }
        >
          <UserPicker base={first.request} onChoose={first.choose} />
        </Section>
      )}
      {adding && (
        <ChooseDialog
          side={first.chosen ? second : first}
          base={first.request}
          startWith={first.chosen ? "pick" : "describe"}
          onClose={() => setAdding(false)}
        />
      )}
    </Page>
  );
}

/** The navigation's link names no user, so the page offers the one that it last showed. */
function WayBack({ side }: { side: Side }): ReactNode {
  const [last, setLast] = useKept<{ name: string; search: string }>("preview last");
  const search = useSearchParams().toString();
  const name = side.preview.data && nameOf(side.request);
  useEffect(() => {
    if (name) setLast({ name, search });
  }, [name, search, setLast]);
  if (side.chosen || !last) return null;
  return (
    <Callout>
      Your last preview and its playground are as you left them.{" "}
      <Link href={`/preview?${last.search}`} className="link">
        Continue with {last.name}
      </Link>
    </Callout>
  );
}

function Views({ first, second, mine }: { first: Side; second: Side; mine: Previewed }): ReactNode {
  const [as, setAs] = useQueryState(
    "as",
    parseAsStringLiteral(["first", "second"] as const).withDefault("first"),
  );
  const name = nameOf(second.request);
  const theirs = second.preview.data && {
    name: name === mine.name ? `${name} (second)` : name,
    preview: second.preview.data,
  };
  const [{ request, choose }, { preview }] =
    theirs && as === "second" ? [second, theirs] : [first, mine];
  const playground = (
    <div className="flex flex-col gap-3">
      {theirs && (
        <Segmented
          label="Search as"
          value={as}
          onChange={setAs}
          options={[
            { value: "first", label: `As ${mine.name}` },
            { value: "second", label: `As ${theirs.name}` },
          ]}
        />
      )}
      <Playground
        key={JSON.stringify(request)}
        request={request}
        preview={preview}
        onLimits={(limits) => choose({ ...request, limits })}
      />
    </div>
  );
  return (
    <Tabs
      label="Views"
      keepMounted
      tabs={[
        {
          value: "snapshot",
          label: "Snapshot",
          content: <SnapshotTable first={mine} second={theirs} />,
        },
        { value: "playground", label: "Playground", content: playground },
      ]}
    />
  );
}
