import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** The value that this share of the others is below. */
export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? Number.NaN;
}

export function median(values: number[]): number {
  return quantile(values, 0.5);
}

export async function elapsedMs(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/**
 * The median time of each contender. They take turns, so that a busy moment falls on all alike, and
 * the first fifth of the turns only warms them up.
 */
export async function mediansInTurns(
  turns: number,
  contenders: ((turn: number) => Promise<unknown>)[],
): Promise<number[]> {
  const times = contenders.map((): number[] => []);
  for (let turn = 0; turn < turns; turn++) {
    for (const [index, contender] of contenders.entries()) {
      times[index]?.push(await elapsedMs(() => contender(turn)));
    }
  }
  return times.map((own) => median(own.slice(Math.floor(turns / 5))));
}

export async function residentMb(pid: number): Promise<number> {
  const { stdout } = await promisify(execFile)("ps", ["-o", "rss=", "-p", String(pid)]);
  return Number(stdout) / 1024;
}

export function printRow(...cells: (string | number | undefined)[]): void {
  console.log(`| ${cells.map((cell) => cell?.toLocaleString("en")).join(" | ")} |`);
}

export function printHeading(...cells: string[]): void {
  printRow(...cells);
  printRow(...cells.map(() => "---"));
}

/** A value with its ratio to the baseline's, such as `4.2 (1.05×)`. */
export function against(value: number, baseline: number, digits = 1): string {
  return `${value.toFixed(digits)} (${(value / baseline).toFixed(2)}×)`;
}

/** A missed target is reported and fails the command, but the other measurements go on. */
export function target(met: boolean, statement: string): void {
  if (met) return;
  console.error(`MISSED: ${statement}`);
  process.exitCode = 1;
}
