import { isDeepStrictEqual } from "node:util";
import {
  CORE_SCHEMA,
  floatCoreTag,
  intCoreTag,
  load,
  mapTag,
  mergeTag,
  type ScalarTagDefinition,
} from "js-yaml";
import { isExactNumber, type Json, readTypedNumber } from "@/lib/platform/json";
import { MAX_NESTING, openMeter } from "./limits";

const MAX_MERGED_KEYS = 200_000;
const NUMBER_TAGS = [intCoreTag, floatCoreTag].map(keepingDigits);

function keepingDigits(tag: ScalarTagDefinition<number>): ScalarTagDefinition {
  return {
    ...tag,
    resolve(source, isExplicit, tagName) {
      const value = tag.resolve(source, isExplicit, tagName);
      if (typeof value !== "number") return value;
      const exact = readTypedNumber(/^0[xob]/.test(source) ? String(BigInt(source)) : source);
      return isExactNumber(exact) ? exact : value;
    },
  };
}

function nameOf(key: unknown): unknown {
  return isExactNumber(key) ? key.text : key;
}

/** A mapping whose keys may be repeated, as long as nobody has to choose between two values. */
function repeatableMap(text: string): typeof mapTag {
  const measure = openMeter(text);
  const merged = new WeakMap<object, Set<string>>();
  return {
    ...mapTag,
    // With its own check off, js-yaml asks this only as it merges `<<`. Such a key may be overridden.
    has(map, key) {
      if (mapTag.has(map, key)) return true;
      merged.set(map, (merged.get(map) ?? new Set<string>()).add(String(key)));
      return false;
    },
    addPair(map, written, value) {
      const key = nameOf(written);
      if (mapTag.has(map, key) && !merged.get(map)?.delete(String(key))) {
        // Comparing two alias bombs would never end.
        measure(value as Json);
        if (!isDeepStrictEqual(mapTag.get(map, key), value)) {
          return "duplicated mapping key with another value";
        }
      }
      return mapTag.addPair(map, key, value);
    },
  };
}

/** Throws js-yaml's errors, and `OverLimit`. */
export function parseYaml(text: string): unknown {
  return load(text, {
    schema: CORE_SCHEMA.withTags(mergeTag, NUMBER_TAGS, repeatableMap(text)),
    json: true,
    maxDepth: MAX_NESTING,
    maxTotalMergeKeys: MAX_MERGED_KEYS,
  });
}
