/** The indices at which `flags` is set, in ascending order. */
export function placesOfOnes(flags: Uint8Array): Int32Array {
  const places = new Int32Array(flags.length);
  let count = 0;
  for (let i = 0; i < flags.length; i++) if (flags[i] !== 0) places[count++] = i;
  return places.subarray(0, count);
}
