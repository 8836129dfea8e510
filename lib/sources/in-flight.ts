/** Counts work under way, so that closing can wait for it. Unlike a set of promises, it is free. */
export interface InFlight {
  enter(): void;
  leave(): void;
  isIdle(): boolean;
  idle(): Promise<void>;
}

export function countInFlight(): InFlight {
  const waiting: (() => void)[] = [];
  let count = 0;
  return {
    enter: () => void count++,
    leave() {
      if (--count === 0) while (waiting.length > 0) waiting.pop()?.();
    },
    isIdle: () => count === 0,
    idle: () => new Promise((resolve) => (count === 0 ? resolve() : waiting.push(resolve))),
  };
}
