import { useCallback, useSyncExternalStore } from "react";
import { useOperator } from "@/components/shell/operator";
import { parseJson, stringifyJson } from "@/lib/client/json";

const PREFIX = "draft:";

const kept = new Map<string, unknown>();
/** The keys of what a reload would lose. */
const inMemoryOnly = new Set<string>();
const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function read(key: string): unknown {
  if (!kept.has(key)) {
    const stored = sessionStorage.getItem(key);
    kept.set(key, stored === null ? undefined : parseJson(stored));
  }
  return kept.get(key);
}

function store(key: string, value: unknown): boolean {
  try {
    sessionStorage.setItem(key, stringifyJson(value));
    return true;
  } catch {
    // The tab's storage is full.
    return false;
  }
}

function askBeforeLeaving(event: BeforeUnloadEvent): void {
  if (inMemoryOnly.size > 0) event.preventDefault();
}

function write(key: string, value: unknown, secret: boolean, expendable: boolean): void {
  kept.set(key, value);
  sessionStorage.removeItem(key);
  inMemoryOnly.delete(key);
  if (value !== undefined && (secret || !store(key, value)) && !expendable) {
    inMemoryOnly.add(key);
    addEventListener("beforeunload", askBeforeLeaving);
  }
  for (const listener of listeners) listener();
}

/** For signing out: the next person at this tab finds nothing of the last one's. */
export function forgetDrafts(): void {
  kept.clear();
  inMemoryOnly.clear();
  for (const key of Object.keys(sessionStorage)) {
    if (key.startsWith(PREFIX)) sessionStorage.removeItem(key);
  }
}

export type SetKept<T> = (next: T | undefined | ((now: T | undefined) => T | undefined)) => void;

/**
 * State that outlasts its component: a closed dialog, a visit to another page, a reload. It belongs
 * to one operator in one tab, must be JSON, and is forgotten when set to `undefined`.
 * A `secret` one is never written to the browser's storage, so the browser asks before a reload,
 * unless it is `expendable`.
 */
export function useKept<T>(
  name: string,
  { secret = false, expendable = false } = {},
): [T | undefined, SetKept<T>] {
  const key = `${PREFIX}${useOperator().id}:${name}`;
  const value = useSyncExternalStore(subscribe, () => read(key) as T | undefined);
  const set = useCallback<SetKept<T>>(
    (next) =>
      write(key, next instanceof Function ? next(read(key) as T) : next, secret, expendable),
    [key, secret, expendable],
  );
  return [value, set];
}
