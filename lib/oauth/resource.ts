import { type Config, mcpUrls } from "@/lib/platform/config";

/** A client names the endpoint as its user typed it, or by its origin alone. */
function isOurs(config: Config, resource: string): boolean {
  const named = URL.parse(resource)?.href.replace(/\/?(\?[^#]*)?$/, "");
  return mcpUrls(config).some((url) => named === url || named === new URL(url).origin);
}

/** Leaves only a foreign `resource`, which is refused. Without one, ours is the default. */
export function withoutOwnResource(config: Config, params: URLSearchParams): URLSearchParams {
  const foreign = params.getAll("resource").find((one) => one && !isOurs(config, one));
  const left = new URLSearchParams(params);
  if (foreign) left.set("resource", foreign);
  else left.delete("resource");
  return left;
}
