import { readdirSync, readFileSync } from "node:fs";
import { project } from "./files.js";

/** The README and every page under docs/, as paths from the project's root. */
export const PAGES = [
  "README.md",
  ...readdirSync(project("docs"), { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name.replaceAll("\\", "/")}`)
    .sort(),
];

/** The manual's code blocks in the given languages. `line` is the page's line on which the code starts. */
export function codeBlocks(...languages) {
  return PAGES.flatMap((page) => {
    const text = readFileSync(project(page), "utf8");
    return [...text.matchAll(/```(\w+)\n([^]*?)```/g)]
      .filter(([, language]) => languages.includes(language))
      .map(({ 1: language, 2: code, index }) => ({
        page,
        line: text.slice(0, index).split("\n").length + 1,
        language,
        code,
      }));
  });
}
