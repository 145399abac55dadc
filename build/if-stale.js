// Runs `npm run build`, unless the last build had the same sources and what it wrote is untouched.
// npm asks for a build on every install and pack, and twice on an install from git, and `npm test` asks again.

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const SOURCES = ["src", "build", "tsconfig.json", "package.json", "package-lock.json"];
const OUTPUTS = ["dist", join("src", "runtime", "kernels", "compiled.ts")];
// A clean install removes it, so new tools build anew.
const RECORD = "node_modules/.cache/rigstream/last-build";

function filesUnder(path) {
  if (!existsSync(path)) return [];
  return statSync(path).isDirectory() ? readdirSync(path).flatMap((name) => filesUnder(join(path, name))) : [path];
}

/** A hash of names and contents. Times would not do: git and copying change them, and a deleted file has none. */
function fingerprint(files) {
  const hash = createHash("sha256");
  for (const file of files.sort()) hash.update(`${file}\0`).update(readFileSync(file)).update("\0");
  return hash.digest("hex");
}

// The sources are read before the build, so that an edit made while it runs counts as not built.
const sources = fingerprint(SOURCES.flatMap(filesUnder).filter((file) => !OUTPUTS.includes(file)));
const currentState = () => `${sources} ${fingerprint(OUTPUTS.flatMap(filesUnder))}`;

if (!existsSync(RECORD) || readFileSync(RECORD, "utf8") !== currentState()) {
  const { status } = spawnSync("npm run --silent build", { shell: true, stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
  mkdirSync(dirname(RECORD), { recursive: true });
  writeFileSync(RECORD, currentState());
}
