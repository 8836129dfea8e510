const NAMES = new Intl.DisplayNames("en", { type: "language" });

/** What an agent is told when its request found nothing, and the tools are in this other language. */
export function languageHint(code: string): string {
  const name = NAMES.of(code);
  return `The tools are described in ${name}. Search again in ${name}.`;
}
