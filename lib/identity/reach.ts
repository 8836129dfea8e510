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

/** The sources that a listing keeps to, given the one that it was asked for. Undefined for all. */
export function sourcesListed(reach: Reach, asked?: string): readonly string[] | undefined {
  return asked === undefined ? reach.sources : [asked].filter((one) => reachesSource(reach, one));
}
