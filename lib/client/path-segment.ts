/**
 * An id as one segment of a path. Browsers and `fetch` resolve `.` and `..` however they are escaped,
 * so a request for such an id would reach another resource, and is refused instead.
 */
export function pathSegment(id: string): string {
  if (!/^\.{0,2}$/.test(id)) return encodeURIComponent(id);
  throw new RangeError(
    `"${id}" cannot be an id, since a URL reads it as part of the path. Use another.`,
  );
}
