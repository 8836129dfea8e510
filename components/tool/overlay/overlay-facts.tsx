import type { ReactNode } from "react";
import { Fact, Facts } from "@/components/ui/card";
import { Id } from "@/components/ui/code";
import type { Overlay } from "@/lib/catalog/overlay";
import { LABELS } from "./overlay-draft";

/** What an overlay changes, and nothing that it leaves alone. */
export function OverlayFacts({ overlay }: { overlay: Overlay }): ReactNode {
  const { description, pinned = {}, hidden = [], select, strict } = overlay;
  const pins = Object.entries(pinned);
  return (
    <Facts>
      {description && <Fact label={LABELS.description}>Rewritten</Fact>}
      {pins.length > 0 && (
        <Fact label={LABELS.pinned}>
          {pins.map(([pointer, value]) => (
            <p key={pointer}>
              <Id>{pointer}</Id> <span className="text-muted">is</span> <Id>{value}</Id>
            </p>
          ))}
        </Fact>
      )}
      {hidden.length > 0 && (
        <Fact label={LABELS.hidden}>
          {hidden.map((pointer) => (
            <p key={pointer}>
              <Id>{pointer}</Id>
            </p>
          ))}
        </Fact>
      )}
      {select && (
        <Fact label={LABELS.select}>
          <Id>{select}</Id>
        </Fact>
      )}
      {strict && <Fact label={LABELS.strict}>Yes</Fact>}
    </Facts>
  );
}
