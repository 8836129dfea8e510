// Work whose length depends on what a caller sent is counted in steps, not timed, so that the same
// input gets the same answer on any machine. A step takes some tens of nanoseconds.

/** What `withinSteps` gives in place of a result. */
export const OVERRUN = Symbol.for("toolcrib.overrun");

let left = Number.POSITIVE_INFINITY;

/** Past the limit this throws, and so does every later call: catching it gains nothing. */
export function spend(steps: number): void {
  left -= steps;
  if (left < 0) throw OVERRUN;
}

/** Only the difference between two readings within one `withinSteps` means anything. */
export function stepsLeft(): number {
  return left;
}

/** Does synchronous work that calls `spend`. Its steps also count toward any limit around it. */
export function withinSteps<T>(limit: number, work: () => T): T | typeof OVERRUN {
  const outer = left;
  const granted = Math.min(limit, outer);
  left = granted;
  try {
    const result = work();
    return left < 0 ? OVERRUN : result;
  } catch (error) {
    if (left < 0) return OVERRUN;
    throw error;
  } finally {
    left = outer - Math.min(granted - left, granted + 1);
  }
}

export function limitOf(steps: number): string {
  return `the limit of ${steps.toLocaleString("en-US")} steps`;
}
