import { LRUCache } from "lru-cache";

export type Cache<Key extends {}, Value extends {}> = LRUCache<Key, Value>;

export interface CacheSize {
  name: string;
  entries: number;
  /** From 0 to 1, by whichever of its bounds is nearer. */
  fill: number;
}

type Measured = Pick<
  Cache<string, object>,
  "size" | "max" | "calculatedSize" | "maxSize" | "purgeStale"
>;

// Route handlers are bundled apart from the code that starts the node; only globalThis joins them.
const holder = globalThis as { toolcribCaches?: Map<WeakRef<Measured>, string> };
holder.toolcribCaches ??= new Map();
const caches = holder.toolcribCaches;

export const IDLE_MS = 120_000;

/**
 * For a cache of things that pass, such as runs. Its size then follows the load, and does not creep
 * up to its bound.
 */
export const WHILE_IN_USE = { ttl: IDLE_MS, ttlResolution: 1000, updateAgeOnGet: true };

/** The only way to make a cache, so that each has a bound and shows in the metrics. */
export function boundedCache<Key extends {}, Value extends {}>(
  name: string,
  bounds:
    | LRUCache.OptionsMaxLimit<Key, Value, unknown>
    | LRUCache.OptionsSizeLimit<Key, Value, unknown>,
): Cache<Key, Value> {
  const cache = new LRUCache<Key, Value>(bounds);
  caches.set(new WeakRef(cache), name);
  return cache;
}

export function purgeIdleEntries(): void {
  for (const reference of caches.keys()) reference.deref()?.purgeStale();
}

/** This process's caches. Copies of one name count together. */
export function cacheSizes(): CacheSize[] {
  const sizes = new Map<string, CacheSize>();
  for (const [reference, name] of caches) {
    const cache = reference.deref();
    if (!cache) {
      caches.delete(reference);
      continue;
    }
    const { size, max, calculatedSize, maxSize } = cache;
    const { entries = 0, fill = 0 } = sizes.get(name) ?? {};
    const fullest = Math.max(fill, max && size / max, maxSize && calculatedSize / maxSize);
    sizes.set(name, { name, entries: entries + size, fill: fullest });
  }
  return [...sizes.values()];
}
