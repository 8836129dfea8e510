/** All that a caller may touch. A list that is not there is no limit. */
export interface Reach {
  sources?: readonly string[];
  tenants?: readonly string[];
}

export interface Reaching {
  reach: Reach;
}

export function reachesSource({ sources }: Reach, source: string): boolean {
  return sources?.includes(source) ?? true;
}
