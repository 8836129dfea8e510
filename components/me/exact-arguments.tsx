import { type ReactNode, useMemo } from "react";
import { Callout } from "@/components/ui/callout";
import { type JsonObject, stringifyJson } from "@/lib/client/json";
import { codeOf, leavesOf, MARKED } from "./argument-text";

/** Past this many values or marks, an element for each makes the page slow. */
const MOST_ELEMENTS = 500;

/** Spaces keep their width, and no pile of accents spills onto another value. */
const EXACT = "wrap-anywhere overflow-clip whitespace-break-spaces font-mono";

function Marked({ text }: { text: string }): ReactNode {
  const parts = text.split(MARKED);
  if (parts.length > MOST_ELEMENTS) {
    return parts.map((part, at) => (at % 2 ? `‹${codeOf(part)}›` : part)).join("");
  }
  return parts.map((part, at) =>
    at % 2 ? (
      <mark
        key={at}
        className="mx-px whitespace-nowrap rounded bg-warn-soft px-1 text-warn text-xs"
      >
        {codeOf(part)}
      </mark>
    ) : (
      part
    ),
  );
}

/** All of them, with nothing cut off or folded away, since the user is to vouch for them. */
export function ExactArguments({ value }: { value: JsonObject }): ReactNode {
  const leaves = useMemo(() => {
    const all = leavesOf(value);
    return all.length > MOST_ELEMENTS ? [{ path: "JSON", text: stringifyJson(value, 2) }] : all;
  }, [value]);
  if (leaves.length === 0) return <p className="text-muted">The assistant gave no values.</p>;
  return (
    <>
      {leaves.some(({ path, text }) => MARKED.test(path + text)) && (
        <Callout tone="warn">This holds invisible characters. Each is shown by its code.</Callout>
      )}
      <dl className="divide-y rounded-md border bg-canvas">
        {leaves.map(({ path, text }) => (
          <div key={path} className="grid gap-x-4 px-3 py-2 sm:grid-cols-[10rem_minmax(0,1fr)]">
            <dt className={`${EXACT} text-muted text-xs leading-5`}>
              <Marked text={path} />
            </dt>
            <dd className={EXACT}>
              <Marked text={text} />
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}
