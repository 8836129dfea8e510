import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { generatedPages } from "@/scripts/reference/pages";

const read = (file: string): string => readFileSync(file, "utf8");

function filesIn(folders: string[], name: RegExp): string[] {
  return folders
    .flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: "utf8" }).map((file) => `${folder}/${file}`),
    )
    .filter(
      (file) => name.test(file) && !/\/(node_modules|\.venv|generated|fixtures)\//.test(file),
    );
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

function proseOf(page: string): string {
  return read(page).replace(/^ *(`{3,})[\s\S]*?^ *\1$/gm, "");
}

/** As GitHub makes them from headings. */
function anchorsOf(page: string): string[] {
  return [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

function leadsSomewhere(from: string, link: string): boolean {
  const [file, anchor] = link.split("#");
  const target = file ? path.join(path.dirname(from), decodeURIComponent(file)) : from;
  if (!existsSync(target)) return false;
  return !anchor || !target.endsWith(".md") || anchorsOf(target).includes(anchor);
}

test("every relative link in the manual leads to a file, and to a heading if it names one", () => {
  const pages = [
    ...["README.md", "CONTRIBUTING.md"],
    ...filesIn(["docs"], /\.md$/),
    ...filesIn(["examples"], /\/README\.md$/),
  ];
  // Inline links and images, definitions of reference links, and HTML.
  const LINK = /(?<=\]\(|^\[[^\]]+\]: |\b(?:href|src|srcset)=")[^\s)"]+/gm;
  const links = pages.flatMap((page) => {
    const prose = proseOf(page).replace(/`[^`\n]*`/g, "");
    return (prose.match(LINK) ?? []).flatMap((link) => (URL.canParse(link) ? [] : { page, link }));
  });
  expect(links).not.toEqual([]);
  const broken = links.filter(({ page, link }) => !leadsSomewhere(page, link));
  expect(broken.map(({ page, link }) => `${page}: ${link}`)).toEqual([]);
});

test("every page of the manual that the source names exists", () => {
  const folders = [...PRODUCT, "bench", "e2e", "examples", "scripts", "test"];
  const files = [
    ...filesIn(folders, /\.(tsx?|m?js|sh|py|ya?ml|txt)$/),
    "biome.json",
    "compose.yaml",
  ];
  const missing = files.flatMap((file) =>
    (read(file).match(/(?<![\w/])docs\/[\w/-]+\.md(#[\w-]+)?/g) ?? [])
      .filter((page) => !leadsSomewhere("README.md", page))
      .map((page) => `${file}: ${page}`),
  );
  expect(missing).toEqual([]);
});
