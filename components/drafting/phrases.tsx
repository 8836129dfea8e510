import type { ReactNode } from "react";

export function Phrases({ phrases }: { phrases: readonly string[] }): ReactNode {
  return (
    <ul className="wrap-anywhere list-disc pl-4 marker:text-muted/50">
      {phrases.map((phrase) => (
        <li key={phrase}>{phrase}</li>
      ))}
    </ul>
  );
}
