import type { ReactNode } from "react";
import type { AuthorizationView } from "@/lib/oauth/authorization";

/** A client that registers itself can take any name, so its host is shown beside it. */
export function ClientHost({
  client: { host, verified },
}: {
  client: AuthorizationView;
}): ReactNode {
  return (
    <span className="wrap-anywhere">
      {verified ? `Published by ${host}` : `Name not verified · returns to ${host}`}
    </span>
  );
}
