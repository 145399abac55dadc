import { parseJson, type Json } from "../json.js";
import type { ReadContext } from "../read-context.js";
import { decodeText } from "../text.js";

const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;

/** Splits a GLB file. glTF-Transform can too, but reads on past the end of one that is cut short. */
export function openGlb(bytes: Uint8Array, context: ReadContext): { json: Json; binary: Uint8Array | undefined } {
  const fail = (at: number, cause: string): never => context.fail(undefined, `byte ${at}: ${cause}`);
  if (bytes.length < 20) fail(bytes.length, "the file ends inside its header; it is cut short");
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [version, length] = [view.getUint32(4, true), view.getUint32(8, true)];
  if (version !== 2) fail(4, `this is GLB version ${version}, but only 2 is read`);
  if (length > bytes.length)
    fail(bytes.length, `the file ends here, but its header says it has ${length} bytes; it is cut short`);
  const chunks = new Map<number, Uint8Array>();
  for (let at = 12; at + 8 <= length;) {
    const [size, type] = [view.getUint32(at, true), view.getUint32(at + 4, true)];
    if (at + 8 + size > length) fail(at, `a chunk of ${size} bytes runs past the end of the file; it is cut short`);
    if (!chunks.has(type)) chunks.set(type, bytes.subarray(at + 8, at + 8 + size));
    at += 8 + size;
  }
  const text = decodeText(chunks.get(JSON_CHUNK) ?? fail(12, "the file has no JSON chunk"));
  return { json: parseJson(text, context), binary: chunks.get(BINARY_CHUNK) };
}
