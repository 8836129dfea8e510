import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generatedPages } from "@/scripts/reference/pages";

const read = (file: string): string => readFileSync(file, "utf8");

function filesIn(folders: string[], name: RegExp): string[] {
  return folders
    .flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: "utf8" }).map((file) => `${folder}/${file}`),
    )
    .filter((file) => name.test(file) && !/\/(node_modules|generated|fixtures)\//.test(file));
}

const PRODUCT = ["app", "bin", "cli", "components", "lib"];

test("the generated reference is what the code would write now", () => {
  for (const { file, text } of generatedPages()) {
    expect(read(file), `${file} is stale. Run \`npm run docs\``).toBe(text);
  }
});

test("the reference has every TOOLCRIB_ variable that the product names", () => {
  const namesIn = (text: string): string[] => text.match(/\bTOOLCRIB_[A-Z_]*[A-Z]\b/g) ?? [];
  const source = filesIn(PRODUCT, /(?<!\.test)\.(tsx?|js)$/);
  const named = [...source, "next.config.ts", "scripts/build.js"].map(read).flatMap(namesIn);
  // The command sets this one for itself.
  const listed = ["TOOLCRIB_PACKAGE_ROOT", ...namesIn(read("docs/reference/settings.md"))];
  expect(new Set(listed), "Mend scripts/reference/settings.ts").toEqual(new Set(named));
});
