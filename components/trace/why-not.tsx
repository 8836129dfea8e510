"use client";

import { CircleHelp } from "lucide-react";
import Link from "next/link";
import { useQueryState } from "nuqs";
import { type ReactNode, useState } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { GapNotice } from "@/components/connections/status";
import { toolHref } from "@/components/shell/navigation";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Id } from "@/components/ui/code";
import { Dialog } from "@/components/ui/dialog";
import { QueryState } from "@/components/ui/states";
import type { Explanation } from "@/lib/runs/explanation";
import type { Trace } from "@/lib/runs/read-trace";
import { lookedUpBy } from "@/lib/traces/look-up";
import { Exclusions } from "./conditions";
import { answerOf, briefOffersOf, describeFate } from "./fates";
import { ToolIdInput } from "./tool-id-input";

interface WhyNotProps {
  trace: Trace;
  /** The search that is selected, which is explained however long ago it was. */
  requestId: string | undefined;
}

export function WhyNot(props: WhyNotProps): ReactNode {
  const [tool, setTool] = useQueryState("why");
  const [draft, setDraft] = useState(tool ?? "");
  return (
    <>
      <form
        className="flex min-w-0 max-w-md flex-1 basis-72 gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          void setTool(draft.trim() || null);
        }}
      >
        <ToolIdInput
          required
          aria-label="Why was a tool not offered?"
          placeholder="Why was a tool not offered? Type its id"
          value={draft}
          onChange={({ target }) => setDraft(target.value)}
        />
        <Button type="submit">
          <CircleHelp /> Explain
        </Button>
      </form>
      {tool && (
        <Dialog
          size="side"
          title={
            <>
              Why was <Id>{tool}</Id> not offered?
            </>
          }
          onClose={() => setTool(null)}
        >
          <Answer {...props} tool={tool} />
        </Dialog>
      )}
    </>
  );
}

function Answer({ trace, requestId, tool }: WhyNotProps & { tool: string }): ReactNode {
  const route = "GET /api/v1/runs/{id}/explain";
  const params = { id: trace.run.id };
  const latest = useApiQuery(route, { params, query: { tool } });
  const shown = latest.data?.searches ?? [];
  const enabled =
    shown.length > 0 &&
    requestId !== undefined &&
    !shown.some((one) => one.requestId === requestId);
  const selected = useApiQuery(route, { params, query: { tool, request: requestId } }, { enabled });
  const earlier = (enabled && selected.data?.searches) || [];
  return (
    <QueryState query={latest}>
      {(explanation) => (
        <Reasons trace={trace} explanation={{ ...explanation, searches: [...earlier, ...shown] }} />
      )}
    </QueryState>
  );
}

function Reasons({ explanation, trace }: { explanation: Explanation; trace: Trace }): ReactNode {
  const { id, eligible, connection, exclusions, searches, searchCount } = explanation;
  const [source = ""] = id.split(".");
  const { tenantId } = trace.run.principal;
  const briefIn = briefOffersOf(trace.events, id);
  const lookUps = new Set(trace.events.filter(lookedUpBy).map(({ requestId }) => requestId));
  const { title, text, offered } = answerOf(explanation, briefIn.size);
  return (
    <>
      <Callout tone={offered ? "ok" : "warn"} title={title}>
        {text}
      </Callout>
      {eligible && <GapNotice source={source} tenantId={tenantId} standing={connection} />}
      <Exclusions exclusions={exclusions} />
      {searches.length > 0 && (
        <ol aria-label="Searches" className="divide-y rounded-md border">
          {searches.map((search, index) => (
            <li key={index} className="flex flex-col gap-1 px-3 py-2.5">
              <p className="wrap-anywhere line-clamp-3 font-medium">
                {search.query ?? "A search whose words have expired"}
              </p>
              <p className={search.fate === "offered" ? "text-ok" : "text-muted"}>
                {describeFate(search, {
                  isBrief: briefIn.has(search.requestId),
                  isLookUp: lookUps.has(search.requestId),
                })}
              </p>
              <Exclusions exclusions={search.exclusions} />
            </li>
          ))}
        </ol>
      )}
      {searches.length > 0 && searches.length < searchCount && (
        <p className="text-muted text-xs">
          These are the latest searches. For an earlier one, select it in the timeline and ask
          again.
        </p>
      )}
      {exclusions[0]?.reason !== "not_in_catalog" && (
        <Button asChild className="self-start">
          <Link href={toolHref(id)}>Open the tool's card and rule</Link>
        </Button>
      )}
    </>
  );
}
