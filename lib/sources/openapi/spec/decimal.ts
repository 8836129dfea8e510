import { type ExactNumber, readNumber } from "@/lib/platform/json";

/** A decimal as people and YAML write one, such as `+05` or `.5`, with every digit. */
export function readDecimal(text: string): number | ExactNumber | undefined {
  const parts = /^([-+]?)(?=\.?\d)(\d*)(?:\.(\d*))?(e[-+]?\d+)?$/i.exec(text.trim());
  if (!parts) return undefined;
  const [, sign, whole = "", fraction, exponent = ""] = parts;
  const digits = (whole.replace(/^0+/, "") || "0") + (fraction ? `.${fraction}` : "");
  return readNumber(`${sign === "-" ? "-" : ""}${digits}${exponent}`);
}
