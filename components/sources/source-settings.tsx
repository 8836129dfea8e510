import type { ReactNode } from "react";
import { SettingFacts } from "@/components/connections/setting-facts";
import { Fact, Facts, Section } from "@/components/ui/card";
import { formatDuration } from "@/components/ui/format";
import { RelativeTime } from "@/components/ui/relative-time";
import { ELICITATION_CHOICES, type Filter, type Source, settingsOf } from "./draft";
import { LiteralFacts } from "./literal-facts";
import { HealthStatus } from "./source-status";
import { AUTH_TYPES, REVIEWS } from "./wording";

function filterText(filter: Filter = {}): string {
  return Object.entries(filter)
    .map(([by, patterns]) => `${by}: ${patterns?.join(", ")}`)
    .join("; ");
}

export function SourceSettings({ source }: { source: Source }): ReactNode {
  const settings = settingsOf(source);
  const literals = {
    URL: settings.url,
    Spec: settings.specUrl ?? settings.specFile,
    "Base URL": settings.baseUrl,
    Command: settings.command,
    Path: settings.path,
    "Only tools": settings.tools && (settings.tools.join(", ") || "(none)"),
    Include: filterText(settings.include),
    Exclude: filterText(settings.exclude),
    Headers: settings.headerNames?.join(", "),
    Variables: settings.envNames?.join(", "),
  };
  return (
    <Section
      title="Configuration"
      description={
        source.fromFile && "Declared in the server’s config file. Change it there and restart."
      }
    >
      <Facts>
        <Fact label="Backend">
          <HealthStatus health={source.health} />
        </Fact>
        {source.serverName && (
          <Fact label="Server">
            {source.serverName} <span className="text-muted">{source.serverVersion}</span>
          </Fact>
        )}
        {settings.inlineSpec && <Fact label="Spec">Stored here</Fact>}
        <LiteralFacts literals={literals} />
        {settings.authType && (
          <Fact label="Credentials">
            {AUTH_TYPES[settings.authType]}
            {settings.connections && <span className="text-muted">, only for listing</span>}
          </Fact>
        )}
        <Fact label="To review">{REVIEWS[settings.review ?? "none"]}</Fact>
        {settings.timeoutMs && <Fact label="Timeout">{formatDuration(settings.timeoutMs)}</Fact>}
        {settings.maxConcurrentCalls && (
          <Fact label="Calls at once">{settings.maxConcurrentCalls}</Fact>
        )}
        {settings.elicitation !== undefined && (
          <Fact label="Questions for users">
            {ELICITATION_CHOICES[settings.elicitation ? "on" : "off"]}
          </Fact>
        )}
        <Fact label="Next sync">
          <RelativeTime at={source.syncDueAt} />
        </Fact>
        {settings.connections && <SettingFacts setting={settings.connections} />}
      </Facts>
    </Section>
  );
}
