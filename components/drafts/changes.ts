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
