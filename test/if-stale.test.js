// A build that is wrongly skipped would have the tests, or a release, use old code.

import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, scratchFolder } from "./support/files.js";
import { runNode } from "./support/run.js";

/** Notes that it ran, and copies src/ to dist/, unless the source is broken. */
const BUILD = `
  const fs = require("node:fs");
  fs.appendFileSync("runs", "x");
  fs.cpSync("src", "dist", { recursive: true });
  if (fs.readFileSync("src/a.ts", "utf8") === "broken") process.exit(2);`;

test("the package is built again when a source or an output has changed, or the last build failed, and not otherwise", () => {
  const cwd = scratchFolder();
  const write = (path, text) => writeFileSync(join(cwd, path), text);
  mkdirSync(join(cwd, "src"));
  write("package.json", JSON.stringify({ scripts: { build: "node make.cjs" } }));
  write("make.cjs", BUILD);
  const outcomeOf = (change) => {
    change();
    write("runs", "");
    const { status } = runNode([project("build/if-stale.js")], { cwd });
    return status !== 0 ? "failed" : readFileSync(join(cwd, "runs"), "utf8") ? "built" : "skipped";
  };

  expect(outcomeOf(() => write("src/a.ts", "one"))).toBe("built");
  expect(outcomeOf(() => write("src/a.ts", "one"))).toBe("skipped");
  expect(outcomeOf(() => write("src/a.ts", "two"))).toBe("built");
  expect(outcomeOf(() => write("tsconfig.json", "{}"))).toBe("built");
  expect(outcomeOf(() => rmSync(join(cwd, "dist/a.ts")))).toBe("built");
  expect(outcomeOf(() => write("src/a.ts", "broken"))).toBe("failed");
  expect(outcomeOf(() => {})).toBe("failed");
});
