import { randomUUID } from "node:crypto";
import { realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileError } from "./file-errors.js";

/** Writes a temporary file beside the target and then renames it, so that a failure leaves the old file whole. */
export async function writeAtomically(path: string, content: string | Uint8Array): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const existing = await stat(path).catch(() => null);
  const temporary = join(dirname(target), `.rigstream-${randomUUID()}.tmp`);
  try {
    // A device or a pipe, such as /dev/stdout, must not be replaced.
    if (existing && !existing.isFile()) return await writeFile(path, content);
    await writeFile(temporary, content, { flag: "wx", mode: existing?.mode, flush: true });
    await rename(temporary, target);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    throw fileError("write", path, error);
  }
}
