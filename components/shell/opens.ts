import { areaOf, DESTINATIONS } from "./navigation";

/** The source that a path such as `/sources/crm` or `/tools/crm.search` is about. */
function sourceAt(path: string): string | undefined {
  return (/^\/sources\/([^/]+)/.exec(path) ?? /^\/tools\/([^/.]+)\./.exec(path))?.[1];
}

/** Whether a link of the console leads to a page that this operator can use. */
export function opens(operator: { routes: string[]; sources: string[] }, href: string): boolean {
  const { routes, sources } = operator;
  const [path = ""] = href.split(/[?#]/);
  const source = sourceAt(path);
  if (source && sources.length > 0 && !sources.includes(source)) return false;
  const pages = DESTINATIONS.filter((page) => page.href === areaOf(path));
  return pages.length === 0 || pages.some(({ needs }) => !needs || routes.includes(needs));
}
