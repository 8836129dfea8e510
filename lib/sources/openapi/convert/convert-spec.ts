import { Failure } from "@/lib/platform/errors";
import { matchesGlob } from "@/lib/platform/glob";
import type { Listing } from "@/lib/sources/backend";
import { openSchemaConverter } from "../schema/schema-converter";
import { prose } from "../spec/prose";
import { dereferenceIfAble } from "../spec/references";
import { type Spec, stringsAt, textAt, Unusable } from "../spec/spec";
import { baseUrlOf } from "./base-url";
import { convertOperation } from "./convert-operation";
import { type NamedOperation, nameOperations } from "./names";
import { findOperations } from "./operations";
import type { ConversionOptions } from "./options";
import { reservedSlots, slotKey } from "./reserved";

/** Every wanted operation, as a tool or skipped with its reason. Equal inputs give equal tools. */
export function convertSpec(spec: Spec, options: ConversionOptions): Listing {
  const { operations, skipped } = findOperations(spec);
  const conversion = {
    spec,
    schemas: openSchemaConverter(spec),
    isReserved: reservedSlots(spec, options.configured),
    acceptIsSet: options.configured.some((slot) => slotKey(slot.in, slot.name) === "header accept"),
  };
  const convert = (operation: NamedOperation): Listing["tools"] => {
    try {
      return [convertOperation(conversion, operation, baseUrlOf(spec, operation, options))];
    } catch (error) {
      skipped.push({ name: operation.name, reason: reasonOf(error) });
      return [];
    }
  };
  const wanted = nameOperations(operations).filter((operation) => isWanted(operation, options));
  const { title, version } = dereferenceIfAble(spec, spec.root.info);
  const server = { name: prose(textAt(title), 200), version: prose(textAt(version), 100) };
  return { tools: wanted.flatMap(convert), skipped, ...(server.name && { server }) };
}

/** The URLs that the spec's operations go to. Throws `invalid_source` if none of them has one. */
export function baseUrlsOf(spec: Spec, options: ConversionOptions): string[] {
  const urls = new Set<string>();
  let reason: string | undefined;
  for (const operation of findOperations(spec).operations) {
    try {
      urls.add(baseUrlOf(spec, operation, options));
    } catch (error) {
      reason ??= reasonOf(error);
    }
  }
  if (urls.size === 0 && reason) throw new Failure("invalid_source", `The spec has ${reason}.`);
  return [...urls];
}

function reasonOf(error: unknown): string {
  if (error instanceof Unusable) return prose(error.message, 500);
  if (error instanceof RangeError) return "its schemas are nested too deeply";
  throw error;
}

type Filter = NonNullable<ConversionOptions["include"]>;

/** An operation comes in if `tools` and `include`, where given, match it and `exclude` does not. */
function isWanted(operation: NamedOperation, options: ConversionOptions): boolean {
  const { tools, include = {}, exclude = {} } = options;
  if (tools && !matches({ names: tools }, operation)) return false;
  const narrowed = Object.values(include).some((patterns) => patterns?.length);
  return (!narrowed || matches(include, operation)) && !matches(exclude, operation);
}

function matches(filter: Filter, { name, path, fields }: NamedOperation): boolean {
  return (
    anyMatch(filter.names, [name]) ||
    anyMatch(filter.paths, [path]) ||
    anyMatch(filter.tags, stringsAt(fields.tags))
  );
}

function anyMatch(patterns: string[] | undefined, texts: string[]): boolean {
  return (patterns ?? []).some((pattern) => texts.some((text) => matchesGlob(pattern, text)));
}
