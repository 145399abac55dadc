import { fileURLToPath } from "node:url";
import { located, RigError } from "../description/errors.js";
import { WRITE_FORMATS, writeRig, type WriteOptions } from "../export/write-rig.js";
import type { Rig } from "../rig/rig.js";
import { writeAtomically } from "./write-atomically.js";

/**
 * Writes a rig in the format that the extension names. Returns what that format cannot hold. A failure leaves the old
 * file.
 */
export async function saveRig(rig: Rig, file: string | URL, options: WriteOptions = {}): Promise<string[]> {
  const path = typeof file === "string" ? file : fileURLToPath(file);
  const format = WRITE_FORMATS.find((extension) => path.toLowerCase().endsWith(`.${extension.split(".").at(-1)}`));
  if (!format)
    throw new RigError(`cannot tell the format: end the name in one of .${WRITE_FORMATS.join(", .")}`, { file: path });
  const { bytes, warnings } = await writeRig(rig, format, options);
  await writeAtomically(path, bytes);
  return warnings.map((warning) => located(warning, { file: path }));
}
