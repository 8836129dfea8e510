import type { ReactNode } from "react";
import { Added, Removed, WordDiff } from "@/components/tool/diff";
import { Fact, Facts } from "@/components/ui/card";
import { entriesNotIn, type FieldChange } from "./changes";

/** A form's labels, by a field's path. Any other field is named after its path. */
export type Labels = Record<string, string>;

function labelOf(path: string, labels: Labels): string {
  const words = path.replace(/[._]|(?=[A-Z])/g, " ").toLowerCase();
  return labels[path] ?? words.charAt(0).toUpperCase() + words.slice(1);
}

function textOf(value: unknown): string {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value !== "object" || value === null) return String(value);
  return Object.entries(value)
    .map(([name, inner]) => `${name}: ${textOf(inner)}`)
    .join(", ");
}

function entriesOf(value: unknown): unknown[] {
  return [value ?? []].flat();
}

/** An empty list can allow nothing where no list allows all, so the two are told apart. */
function emptinessOf(value: unknown): string {
  return Array.isArray(value) ? "An empty list" : "Not set";
}

function Change({ before, after }: FieldChange): ReactNode {
  if (typeof before === "string" && typeof after === "string" && /\s/.test(before + after)) {
    return <WordDiff before={before} after={after} />;
  }
  const [was, is] = [entriesOf(before), entriesOf(after)];
  const removed = entriesNotIn(was, is).map(textOf).filter(Boolean);
  const added = entriesNotIn(is, was).map(textOf).filter(Boolean);
  if (removed.length + added.length === 0) return is.length > 0 ? "Reordered" : emptinessOf(after);
  return (
    <span className="wrap-anywhere flex flex-col items-start gap-0.5">
      {removed.map((text) => (
        <Removed key={text}>{text}</Removed>
      ))}
      {added.map((text) => (
        <Added key={text}>{text}</Added>
      ))}
    </span>
  );
}

export function ChangeList(props: { changes: FieldChange[]; labels?: Labels }): ReactNode {
  const { changes, labels = {} } = props;
  return (
    <Facts>
      {changes.map((change) => (
        <Fact key={change.path} label={labelOf(change.path, labels)}>
          <Change {...change} />
        </Fact>
      ))}
    </Facts>
  );
}
