// The console asks this before it uploads, and the CLI before it decodes, so it imports nothing.

const WORKBOOK = /\.(xls[xmb]?|ods|numbers)$/i;
/** How a zip archive begins, which .xlsx, .ods and .numbers are, and how an .xls does. */
const SIGNATURES = ["50 4b 3 4", "d0 cf 11 e0"];

/** Why a file cannot be a dataset, if it is a workbook by its name or by its first bytes. */
export function whyNotText(name: string, start: Uint8Array = new Uint8Array()): string | undefined {
  const signature = Array.from(start.subarray(0, 4), (byte) => byte.toString(16)).join(" ");
  const advice = "In the spreadsheet program, save the sheet as CSV UTF-8, and use that file.";
  if (WORKBOOK.test(name)) return `This is a spreadsheet workbook, which cannot be read. ${advice}`;
  if (!SIGNATURES.includes(signature)) return undefined;
  return `This is a workbook or an archive, whatever its name says. ${advice}`;
}
