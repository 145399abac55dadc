import { RigError } from "../description/errors.js";
import { startReading, type ReadOptions } from "../formats/read.js";
import { parseRig } from "../rig/parse-rig.js";
import type { Rig } from "../rig/rig.js";

/** A file, with its path in the folder that it came in. */
export interface Chosen {
  readonly path: string;
  readonly file: File;
}

const SCRIPT = /\.(sama|acma|fma|gvma|lvma|mima|plcma|shma|tma|csv|tsv)$/i;
const SIDE_FILE = /\.(bin|stl|obj|mtl|dae|png|jpe?g|webp|bmp|tga|ppm|rgb)$|^package\.xml$/i;
/** In a folder, the earlier kinds are the likelier to be the model. */
const MODELS = [/\.rig\.json$/i, /\.(urdf|mdl|gltf|glb|bvh)$/i, /\.xml$/i];
const MOST_FILES = 20_000;

/** Whether a file goes with a model, rather than being one. */
export function isCompanion({ file }: Chosen): boolean {
  return SCRIPT.test(file.name) || SIDE_FILE.test(file.name);
}

export function chosenFrom(files: FileList | null): Chosen[] {
  return Array.from(files ?? [], (file) => ({ path: file.webkitRelativePath || file.name, file }));
}

/** The dropped files, and all in any dropped folder. Call it while the event lasts. */
export async function droppedOn({ items, files }: DataTransfer): Promise<Chosen[]> {
  const entries = Array.from(items, (item) => item.webkitGetAsEntry()).filter((entry) => entry !== null);
  if (!entries.some(({ isDirectory }) => isDirectory)) return chosenFrom(files);
  const found: Chosen[] = [];
  for (const entry of entries) {
    if (entries.length > MOST_FILES)
      throw new RigError(`the folder has more than ${MOST_FILES} files; drop the model's own`);
    if (entry.isFile) {
      found.push({
        path: entry.fullPath.slice(1),
        file: await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
      });
      continue;
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    for (
      let some;
      (some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject))).length >
      0;
    )
      entries.push(...some.filter(({ name }) => !name.startsWith(".")));
  }
  return found;
}

/**
 * Opens the likeliest model among some files, with the rest as its scripts and side files. They never leave the
 * browser.
 */
export async function readFiles(
  chosen: readonly Chosen[],
  options: Omit<ReadOptions, "name">,
  onProgress: (share: number) => void,
): Promise<Rig> {
  const rank = ({ path }: Chosen): number =>
    100 * (MODELS.findIndex((kind) => kind.test(path)) + 1 || 9) + path.split("/").length;
  const model =
    chosen.filter((own) => !isCompanion(own)).sort((a, b) => rank(a) - rank(b) || a.path.localeCompare(b.path))[0] ??
    chosen[0];
  const folder = model.path.slice(0, -model.file.name.length);
  // A table that merely lies in the model's folder may be about anything, and must not keep the model from opening.
  const isScript = ({ path }: Chosen): boolean => SCRIPT.test(path) && !(path.includes("/") && /\.[ct]sv$/i.test(path));
  const needed = [model, ...chosen.filter((own) => own !== model && (isScript(own) || SIDE_FILE.test(own.file.name)))];
  const named = { ...options, name: model.file.name };
  const total = needed.reduce((sum, { file }) => sum + file.size, 0);
  startReading(named).enforce("bytes", total);

  let read = 0;
  const [{ source }, ...others] = await Promise.all(
    needed.map(async (own) => {
      const source = await own.file.arrayBuffer();
      onProgress((read += own.file.size) / (total || 1));
      return { ...own, name: own.file.name, source };
    }),
  );
  return parseRig(source, {
    ...named,
    files: Object.fromEntries(
      others.map(({ path, source }) => [path.startsWith(folder) ? path.slice(folder.length) : path, source]),
    ),
    scripts: others
      .filter(isScript)
      .map(({ name, source }) => ({ name, source }))
      .reverse(),
  });
}
