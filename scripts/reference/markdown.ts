export function code(text: string): string {
  return text && `\`${text}\``;
}

export function table(heading: string[], rows: string[][]): string {
  return [heading, heading.map(() => "-"), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");
}
