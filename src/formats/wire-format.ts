// A description on its way from the server to the page: the length of some JSON, that JSON, and its typed arrays as
// they are.

import type { RigDescription } from "../description/description.js";

const ARRAYS = { Float64Array, Float32Array, Uint32Array, Uint8Array };
type Kind = keyof typeof ARRAYS;

/** The pieces, to be sent in order. They share memory with the description. */
export function toWireFormat(description: RigDescription): Uint8Array[] {
  const arrays: Uint8Array[] = [];
  let offset = 0;
  // The replacer reads `this[key]`, because `value` is what a Buffer's toJSON has already made of it.
  const json = JSON.stringify(description, function (this: Record<string, unknown>, key, value: unknown) {
    const array = this[key];
    if (!ArrayBuffer.isView(array)) return value;
    arrays.push(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
    return {
      $array: Object.keys(ARRAYS).find((kind) => array instanceof ARRAYS[kind as Kind]),
      from: offset,
      to: (offset += array.byteLength),
    };
  });
  const text = new TextEncoder().encode(json);
  return [new Uint8Array(Uint32Array.of(text.length).buffer), text, ...arrays];
}

export function fromWireFormat(bytes: ArrayBuffer): RigDescription {
  const end = 4 + new Uint32Array(bytes, 0, 1)[0];
  return JSON.parse(
    new TextDecoder().decode(new Uint8Array(bytes, 4, end - 4)),
    (_, value: { $array?: Kind; from: number; to: number } | null) =>
      typeof value?.$array === "string"
        ? new ARRAYS[value.$array](bytes.slice(end + value.from, end + value.to))
        : value,
  ) as RigDescription;
}
