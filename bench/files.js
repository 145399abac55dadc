import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";

export const at = (path) => fileURLToPath(new URL(path, import.meta.url));
export const WALKER = at("../examples/walker.bvh");

/** One of the real files that are kept beside the project, or undefined. */
export const real = (path) => [at(`../../shared/data/${path}`)].find(existsSync);

export function capture() {
  const path = process.env.CAPTURE ?? real("bvh/cmu_12_01_walk.bvh") ?? WALKER;
  return { name: basename(path), text: readFileSync(path, "utf8") };
}

/** The same capture, with its rows repeated until it is this long. */
export function lengthened(text, bytes) {
  const [, head, rows] = /^([^]*?Frame Time:.*\s*\n)([^]*)$/.exec(text);
  const lines = rows.trim().split("\n");
  const count = Math.ceil((bytes * lines.length) / rows.length);
  const all = Array.from({ length: count }, (_, i) => lines[i % lines.length]);
  return `${head.replace(/Frames:\s*\d+/, `Frames: ${count}`)}${all.join("\n")}\n`;
}
