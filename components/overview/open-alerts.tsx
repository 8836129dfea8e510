import type { ReactNode } from "react";
import type { Reply } from "@/components/api/routes";
import { connectionsHref, overlayHref, sourceHref, toolHref } from "@/components/shell/navigation";
import { Section } from "@/components/ui/card";
import { formatNumber } from "@/components/ui/format";
import { RelativeTime } from "@/components/ui/relative-time";
import type { AlertKind } from "@/lib/catalog/alerts";
import { LinkRow } from "./link-row";

const KINDS: Record<AlertKind, { label: string; hrefOf: (subject: string) => string }> = {
  sync_failed: { label: "Sync failed", hrefOf: sourceHref },
  listing_held: { label: "Sync held", hrefOf: sourceHref },
  source_down: { label: "Backend down", hrefOf: sourceHref },
  digest_mismatch: { label: "Digest mismatch", hrefOf: toolHref },
  overlay_misfit: { label: "Overlay does not fit", hrefOf: overlayHref },
  index_mismatch: { label: "Index out of step", hrefOf: () => "/tools" },
};

function linkOf(kind: AlertKind, subject: string): { label: string; href: string } {
  // When a connection's own address is down, that follows the source's name.
  const [source = "", address] = subject.split(" ");
  if (kind === "source_down" && address) {
    return { label: "A connection’s server is down", href: connectionsHref(source) };
  }
  return { label: KINDS[kind].label, href: KINDS[kind].hrefOf(subject) };
}

export function OpenAlerts({ overview }: { overview: Reply<"GET /api/v1/overview"> }): ReactNode {
  const { open, newestAlerts } = overview;
  const shown = newestAlerts.length;
  return (
    <div id="alerts" className="scroll-mt-16">
      <Section
        title="Open alerts"
        description={open.alerts > shown && `The newest ${shown} of ${formatNumber(open.alerts)}.`}
        flush
      >
        <ul className="max-h-72 divide-y overflow-y-auto">
          {newestAlerts.map(({ id, kind, subject, message, raisedAt }) => (
            <LinkRow key={id} {...linkOf(kind as AlertKind, subject)} detail={message}>
              <RelativeTime at={raisedAt} className="text-muted" />
            </LinkRow>
          ))}
        </ul>
      </Section>
    </div>
  );
}
