// Writes the pages of docs/reference that are made from the code.
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { generatedPages } from "./reference/pages";

for (const { file, text } of generatedPages()) {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
  console.log(`Wrote ${file}`);
}
