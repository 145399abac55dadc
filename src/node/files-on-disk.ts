import { readFile, realpath, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { show } from "../description/errors.js";
import type { SideFile, SideFiles } from "../formats/side-files.js";

export interface DiskOptions {
  /** The folder of each ROS package, for `package://NAME/`. Default: the nearest folder above that is that package. */
  readonly packages?: Readonly<Record<string, string>>;
  /** More folders under which the model may name files, besides its own and its ROS package. */
  readonly roots?: readonly string[];
}

/** The files that a model may name: those under its own folder, its ROS package, or a folder the user gave. */
export function filesOnDisk(
  model: string,
  { packages = {}, roots = [] }: DiskOptions,
  maxBytes: number,
  onRead?: (path: string) => void,
): SideFiles {
  const folder = dirname(resolve(model));
  const ancestors = [folder];
  while (dirname(ancestors.at(-1)!) !== ancestors.at(-1)) ancestors.push(dirname(ancestors.at(-1)!));
  let manifests: Promise<(string | undefined)[]> | undefined;

  return {
    async read(reference): Promise<SideFile> {
      const names = await (manifests ??= Promise.all(ancestors.map(packageName)));
      const [, name, path = reference] = /^package:\/\/([^/]*)\/(.*)$/is.exec(reference) ?? [];
      let base = folder;
      if (name !== undefined) {
        const found = Object.hasOwn(packages, name)
          ? packages[name]
          : ancestors.find((ancestor, i) => names[i] === name || (name !== "" && basename(ancestor) === name));
        if (found === undefined)
          return { problem: `is in the package ${show(name)}, which was not found; give its folder with --package` };
        base = found;
      }
      const ownPackage = ancestors.filter((_, i) => names[i] !== undefined).slice(0, 1);
      const full = resolve(base, path.replaceAll("\\", "/"));
      onRead?.(full);
      return readUnder(full, [base, folder, ...ownPackage, ...Object.values(packages), ...roots], maxBytes);
    },
  };
}

async function packageName(folder: string): Promise<string | undefined> {
  const manifest = await readFile(join(folder, "package.xml"), "utf8").catch(() => "");
  return /<name>\s*([^<\s]+)\s*<\/name>/.exec(manifest.replace(/<!--[^]*?-->/g, ""))?.[1];
}

/** Reads a file if it lies under one of `roots`. Real paths are compared, so that a symbolic link cannot lead out. */
async function readUnder(path: string, roots: readonly string[], maxBytes: number): Promise<SideFile> {
  const real = await realpath(path).catch(() => null);
  const allowed = await Promise.all(
    roots.map(async (root) => (real === null ? resolve(root) : realpath(root).catch(() => resolve(root)))),
  );
  if (!allowed.some((root) => isUnder(real ?? path, root))) {
    return { problem: "lies outside the model's folder and package, and is not read; allow its folder with --root" };
  }
  if (real === null) return { problem: "was not found" };
  const stats = await stat(real);
  if (!stats.isFile()) return { problem: "is not a file" };
  if (stats.size > maxBytes) return { problem: 'is larger than the "bytes" limit' };
  return readFile(real).then(
    (bytes) => ({ bytes }),
    () => ({ problem: "cannot be opened" }),
  );
}

function isUnder(path: string, root: string): boolean {
  const way = relative(root, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}
