export interface FieldChange {
  /** Such as `card.job`; empty for the value as a whole. */
  path: string;
  before: unknown;
  after: unknown;
}

function fieldsOf(value: unknown): Map<string, unknown> | undefined {
  if (value === undefined || value === null) return new Map();
  return typeof value === "object" && !Array.isArray(value)
    ? new Map(Object.entries(value))
    : undefined;
}

/** The fields that differ. A list counts as one value, and null as absent. */
export function changesBetween(before: unknown, after: unknown, path = ""): FieldChange[] {
  const [was, is] = [fieldsOf(before), fieldsOf(after)];
  const names = was && is ? [...new Set([...was.keys(), ...is.keys()])] : [];
  if (names.length > 0) {
    return names.flatMap((name) =>
      changesBetween(was?.get(name), is?.get(name), path ? `${path}.${name}` : name),
    );
  }
  const same = JSON.stringify(before ?? null) === JSON.stringify(after ?? null);
  return same ? [] : [{ path, before, after }];
}

export function isSame(one: unknown, other: unknown): boolean {
  return changesBetween(one, other).length === 0;
}

/** The entries of `list` that `other` lacks. */
export function entriesNotIn<T>(list: T[], other: T[]): T[] {
  const known = new Set(other.map((entry) => JSON.stringify(entry)));
  return list.filter((entry) => !known.has(JSON.stringify(entry)));
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * Both people's edits since `base`: field by field, and in a list entry by entry. Where both
 * changed one value, `mine` stands.
 */
export function mergeEdits<T>(base: T, mine: T, theirs: T): T {
  if (isSame(mine, base)) return theirs;
  if (Array.isArray(mine) && Array.isArray(theirs)) {
    const before: unknown[] = Array.isArray(base) ? base : [];
    const kept = entriesNotIn(mine, entriesNotIn(before, theirs));
    return [...kept, ...entriesNotIn(theirs, [...before, ...mine])] as T;
  }
  if (!isRecord(mine) || !isRecord(theirs)) return mine;
  const before: Record<string, unknown> = isRecord(base) ? base : {};
  const fields = Object.keys({ ...mine, ...theirs }).map((name) => [
    name,
    mergeEdits(before[name], mine[name], theirs[name]),
  ]);
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined)) as T;
}
