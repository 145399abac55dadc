// Buffers, textures and meshes that a model names. Readers ask here, and never touch a disk or a network themselves.

export type FileSource = string | ArrayBuffer | ArrayBufferView;

/** A file's bytes, or why it was not read. `problem` follows the file's name in a warning: "was not found". */
export type SideFile = { readonly bytes: Uint8Array } | { readonly problem: string };

export interface SideFiles {
  /** `reference` is a path from the model's folder, or `package://NAME/path`. It is never any other URL. */
  read(reference: string): Promise<SideFile>;
}

export function bytesOf(source: FileSource): Uint8Array {
  if (typeof source === "string") return new TextEncoder().encode(source);
  return ArrayBuffer.isView(source)
    ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
    : new Uint8Array(source);
}

/** Resolves a `path` that the side file `from` refers to, such as a mesh's texture, against that file's folder. */
export function besideFile(from: string, path: string): string {
  return /^([a-z]+:|\/)/i.test(path) ? path : from.replace(/[^/\\]*$/, "") + path;
}

/**
 * Files handed over with the model. Dropped files have lost their folders, so the longest matching end of a path wins.
 */
export function filesInMemory(files: Readonly<Record<string, FileSource>>): SideFiles {
  const partsOf = (path: string): string[] => path.toLowerCase().split(/[/\\]/).reverse();
  const entries = Object.entries(files).map(([path, source]) => ({ parts: partsOf(path), source }));
  return {
    read(reference) {
      const wanted = partsOf(reference);
      const [best, second] = entries
        .map(({ parts, source }) => {
          const differs = parts.findIndex((part, i) => part !== wanted[i]);
          return { source, score: differs < 0 ? parts.length + 0.5 : differs };
        })
        .filter(({ score }) => score > 0)
        .sort((a, b) => b.score - a.score);
      if (!best) return Promise.resolve({ problem: "was not given with the model" });
      return Promise.resolve(
        best.score === second?.score
          ? { problem: "matches several of the files given" }
          : { bytes: bytesOf(best.source) },
      );
    },
  };
}
