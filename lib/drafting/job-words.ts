// The console and the command line share these, so this file imports only types.
import type { Job, Usage } from "./drafting";

const whole = new Intl.NumberFormat("en");
const money = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });

/** Prices have no currency, so neither has this. */
export function costOf(cost: number): string {
  return cost > 0 && cost < 0.005 ? "under 0.01" : money.format(cost);
}

export function usageOf({ requests, inputTokens, outputTokens, cost }: Usage): string {
  const asked = `${whole.format(requests)} request${requests === 1 ? "" : "s"}`;
  const tokens = `${whole.format(inputTokens)} tokens in and ${whole.format(outputTokens)} out`;
  return `${asked}, ${tokens}${cost === null ? "" : `, costing ${costOf(cost)}`}`;
}

export function progressOf({ total, drafted, failed }: Job): string {
  const failures = failed > 0 ? `, ${whole.format(failed)} failed` : "";
  return `${whole.format(drafted)} of ${whole.format(total)} drafted${failures}`;
}
