// Compiles each file in src/runtime/kernels/assembly to WebAssembly, and writes their bytes to compiled.ts.

import { main as compile } from "assemblyscript/asc";
import { readdirSync, writeFileSync } from "node:fs";

const baseDir = "src/runtime/kernels";
// The memory is 32 MiB, of which only the pages in use cost anything. It never grows: that would detach a buffer,
// after which V8 checks for the like in every typed array of the program.
const options = "-O3 --enable simd --runtime stub --initialMemory 512 --maximumMemory 512 --outFile out.wasm".split(
  " ",
);
const lines = ["// Written by build/kernels.js."];
for (const file of readdirSync(`${baseDir}/assembly`).sort()) {
  const name = file.replace(/\.ts$/, "").toUpperCase();
  const writeFile = (_, bytes) => void lines.push(`export const ${name}: readonly number[] = [${bytes}];`);
  const { error } = await compile([`assembly/${file}`, ...options, "--baseDir", baseDir], {
    stderr: process.stderr,
    writeFile,
  });
  if (error) process.exit(1);
}
writeFileSync(`${baseDir}/compiled.ts`, `${lines.join("\n")}\n`);
