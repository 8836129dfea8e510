const whole = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const percent = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });
const relative = new Intl.RelativeTimeFormat("en", { style: "narrow" });

const UNITS = [
  ["year", 31_536_000_000],
  ["month", 2_592_000_000],
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

export function formatNumber(value: number): string {
  return whole.format(value);
}

export function formatCompact(value: number): string {
  return compact.format(value);
}

export function formatPercent(share: number): string {
  return percent.format(share);
}

/** "1 tool", "1,204 tools". */
export function formatCount(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatNumber(count)} ${count === 1 ? noun : plural}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return formatCount(bytes, "byte");
  const [size, unit] = bytes < 2 ** 20 ? [bytes / 1024, "KB"] : [bytes / 2 ** 20, "MB"];
  return `${Number(size.toFixed(size < 10 ? 1 : 0))} ${unit}`;
}

export function formatDuration(ms: number): string {
  if (ms >= 999.5) return `${Number((ms / 1000).toFixed(2))} s`;
  return `${Number(ms.toFixed(ms < 10 ? 1 : 0))} ms`;
}

export function formatDateTime(at: string | Date): string {
  return new Date(at).toLocaleString("en", { dateStyle: "medium", timeStyle: "long" });
}

export function formatRelative(at: string | Date, now: number): string {
  const ahead = new Date(at).getTime() - now;
  const fitting = UNITS.find(([, ms]) => Math.abs(ahead) >= ms);
  if (fitting) return relative.format(Math.trunc(ahead / fitting[1]), fitting[0]);
  // A few seconds ahead is a server whose clock runs before the browser's.
  return ahead > 5000 ? "in under 1m" : "just now";
}
