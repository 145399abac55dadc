// ESLint keeps the folders in layers. This keeps the files within a folder from importing each other in a circle.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { project, scratchFolder } from "./support/files.js";

/** The files that each TypeScript file imports, whether as types, as values, by a re-export or with `import()`. */
function importGraph(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".ts"));
  return new Map(
    files.sort().map((file) => {
      const { importedFiles } = ts.preProcessFile(readFileSync(join(folder, file), "utf8"));
      const targets = importedFiles
        .filter(({ fileName }) => fileName.startsWith("."))
        .map(({ fileName }) => relative(folder, join(folder, dirname(file), fileName.replace(/(\.js)?$/, ".ts"))));
      return [file, new Set(targets)];
    }),
  );
}

/** One circle for each import that leads back to a file still being visited. */
function importCircles(folder) {
  const graph = importGraph(folder);
  const [circles, visited] = [[], new Set()];
  const visit = (file, path) => {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(" → "));
    if (visited.has(file)) return;
    visited.add(file);
    for (const target of graph.get(file) ?? []) visit(target, [...path, file]);
  };
  for (const file of graph.keys()) visit(file, []);
  return circles;
}

test("no file in src/ imports itself through others", () => {
  expect(importCircles(project("src"))).toEqual([]);
});

test("the search sees type imports, re-exports and import(), and two ways to one file are no circle", () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, "inner"));
  const files = {
    "a.ts": 'import type { B } from "./inner/b.js"; import "./leaf.js";',
    "inner/b.ts": 'export { c } from "../c.js"; import "../leaf.js";',
    "c.ts": 'export const c = () => import("./a.js");',
    "leaf.ts": '// import "./a.js";',
  };
  for (const [name, code] of Object.entries(files)) writeFileSync(join(folder, name), code);
  expect(importCircles(folder)).toEqual([`a.ts → ${join("inner", "b.ts")} → c.ts → a.ts`]);
});
