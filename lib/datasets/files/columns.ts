import { parseChecked } from "./read-documents";

export interface Column {
  /** The key of the case, or of its principal, that it fills. */
  field: string;
  inPrincipal?: boolean;
  /** May throw if the cell is not JSON. What it cannot read is left as text, for the schema to name. */
  read(cell: string): unknown;
}

const BOOLEANS = new Map([
  ...["true", "yes", "y", "x", "1"].map((word) => [word, true] as const),
  ...["false", "no", "n", "0"].map((word) => [word, false] as const),
]);

const asText = (cell: string): unknown => cell;
const asBoolean = (cell: string): unknown => BOOLEANS.get(cell.toLowerCase()) ?? cell;
const asNumber = (cell: string): unknown => (Number.isNaN(Number(cell)) ? cell : Number(cell));

function listSplitAt(separator: RegExp): Column["read"] {
  return (cell) =>
    cell.startsWith("[")
      ? parseChecked(cell)
      : cell.split(separator).flatMap((one) => one.trim() || []);
}

const asList = listSplitAt(/[,;|\r\n]/);

function columns(read: Column["read"], fields: string[], inPrincipal?: boolean): Column[] {
  return fields.map((field) => ({ field, read, inPrincipal }));
}

export const COLUMNS: Column[] = [
  ...columns(asText, ["query", "name", "environment", "workflow", "stage", "agent"]),
  ...columns(asText, ["domain", "state", "labelledBy"]),
  ...columns(asList, ["acceptable", "avoid", "forbidden", "candidates"]),
  ...columns(asBoolean, ["noTool", "ask"]),
  ...columns(asNumber, ["limit"]),
  ...columns(parseChecked, ["context", "input", "arguments", "call"]),
  ...columns(asText, ["tenantId", "userId", "plan", "region"], true),
  ...columns(asList, ["roles", "flags"], true),
  // OAuth writes scopes with spaces between them.
  ...columns(listSplitAt(/[,;|\s]/), ["scopes"], true),
];

function folded(heading: string): string {
  return heading.toLowerCase().replace(/^principal\.|[\s_-]/g, "");
}

/** Headings match whatever their case and spacing, and `tenant` and `user` need no `Id`. */
export function columnFor(heading: string): Column | undefined {
  const name = folded(heading);
  return COLUMNS.find(({ field }) => [name, `${name}id`].includes(field.toLowerCase()));
}

export function isForNotes(heading: string): boolean {
  return /^(note|comment)s?$/.test(folded(heading));
}
