"use client";

import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { cn } from "@/components/ui/class-names";
import { Id } from "@/components/ui/code";
import { Paragraphs } from "@/components/ui/prose";
import { Segmented } from "@/components/ui/toggles";
import type { ApiDocument, Schema } from "./api-document";
import { hasField, notesOf, shapesOf, tagOf, typeOf } from "./read-schema";

interface SchemaProps {
  document: ApiDocument;
  schema: Schema;
  /** Dotted paths of the fields that a search found. They are marked, and the way to them is open. */
  found?: string[];
}

/** What is left of the paths that start at a field: an empty one for the field itself. */
function pathsFrom(name: string, paths: string[]): string[] {
  return paths.flatMap((path) => (path.split(".")[0] === name ? path.slice(name.length + 1) : []));
}

function FieldRow(props: SchemaProps & { name: string; required: boolean }): ReactNode {
  const { document, schema, name, required } = props;
  const [toggled, setOpen] = useState<boolean>();
  const hasFields = shapesOf(document, schema).length > 0;
  const found = pathsFrom(name, props.found ?? []);
  const open = hasFields && (toggled ?? found.length > 0);
  const notes = notesOf(document, schema);
  return (
    <li
      className={cn(
        "px-3 py-1.5",
        found.includes("") && "shadow-[inset_2px_0_var(--color-accent)]",
      )}
    >
      <div className="flex flex-wrap items-baseline gap-x-2">
        {hasFields ? (
          <button
            type="button"
            aria-expanded={open}
            onClick={() => setOpen(!open)}
            className="inline-flex min-h-6 items-center gap-0.5 rounded font-medium text-accent"
          >
            <Id>{name}</Id>
            <ChevronRight className={cn("size-3.5", open && "rotate-90")} />
          </button>
        ) : (
          <Id className="font-medium">{name}</Id>
        )}
        <Id className="min-w-0 text-muted text-xs">{typeOf(schema)}</Id>
        {required && <span className="ml-auto text-muted text-xs">required</span>}
      </div>
      {notes && (
        <div className="text-muted text-xs leading-5">
          <Paragraphs>{notes}</Paragraphs>
        </div>
      )}
      {open && (
        <div className="py-1.5">
          <SchemaFields document={document} schema={schema} found={found} />
        </div>
      )}
    </li>
  );
}

function FieldList({ schema, ...rest }: SchemaProps): ReactNode {
  const { properties = {}, required = [] } = schema;
  return (
    <ul className="divide-y rounded-md border bg-surface">
      {Object.entries(properties).map(([name, field]) => (
        <FieldRow
          key={name}
          {...rest}
          schema={field}
          name={name}
          required={required.includes(name)}
        />
      ))}
    </ul>
  );
}

/** The fields of a schema. Those that have fields of their own open in place. */
export function SchemaFields(props: SchemaProps): ReactNode {
  const { document, schema, found = [] } = props;
  const [chosen, setChosen] = useState<string>();
  const shapes = shapesOf(document, schema);
  if (shapes.length === 0) return <Id className="text-muted">{typeOf(schema)}</Id>;
  const tag = tagOf(shapes);
  if (!tag) {
    return shapes.map((shape, index) => (
      <div key={index}>
        {index > 0 && <p className="py-1 text-center text-muted text-xs">or</p>}
        <FieldList {...props} schema={shape} />
      </div>
    ));
  }
  const finds = shapes.map(
    (shape) => found.filter((path) => hasField(document, shape, path)).length,
  );
  const shown = chosen ? tag.values.indexOf(chosen) : finds.indexOf(Math.max(...finds));
  return (
    <div className="flex flex-col gap-1.5">
      <Segmented
        label={`Fields by ${tag.name}`}
        value={tag.values[shown] ?? ""}
        options={tag.values.map((value) => ({ value, label: value }))}
        onChange={setChosen}
      />
      <FieldList key={shown} {...props} schema={shapes[shown] ?? {}} />
    </div>
  );
}
