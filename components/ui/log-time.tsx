import type { ReactNode } from "react";
import { formatDateTime } from "./format";

const CLOCK: Intl.DateTimeFormatOptions = {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  hourCycle: "h23",
};
const thisYear = new Intl.DateTimeFormat("en", CLOCK);
const anyYear = new Intl.DateTimeFormat("en", { ...CLOCK, year: "numeric" });

/** A log is filtered by the clock and compared with other logs, where "3d ago" is no help. */
export function LogTime({ at }: { at: string }): ReactNode {
  const time = new Date(at);
  const clock = time.getFullYear() === new Date().getFullYear() ? thisYear : anyYear;
  return (
    <time dateTime={at} title={formatDateTime(at)} className="text-muted sm:whitespace-nowrap">
      {clock.format(time)}
    </time>
  );
}
