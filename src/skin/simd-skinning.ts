import { SKINNING } from "../runtime/kernels/compiled.js";
import { FIRST_ADDRESS, lazyKernel } from "../runtime/kernels/kernel.js";
import type { Influences } from "./influences.js";
import type { Palette } from "./palette.js";
import { skinVertices, type Vertices } from "./skinning.js";

const kernelOf = /* @__PURE__ */ lazyKernel<{ skin(groups: number, ...addresses: number[]): number }>(SKINNING);

/**
 * `skinVertices` in WebAssembly, where there is that and the mesh fits its memory. Everything is copied in and out on
 * each call, which costs little beside the sums, and leaves nothing to free.
 */
export function skinFast(
  source: Vertices,
  out: Vertices,
  influences: Influences,
  palette: Palette,
  all: boolean,
): number {
  const kernel = kernelOf();
  const { groups, firstInfluence, joints, weights, firstVertex, vertices } = influences;
  const normals = out.normals && source.normals;
  const words = 2 * (groups + joints.length) + vertices.length * (normals ? 13 : 7) + 30 * palette.moved.length;
  if (!kernel || words + FIRST_ADDRESS > kernel.f32.length) return skinVertices(source, out, influences, palette, all);

  const { exports, u8, u32, f32 } = kernel;
  let word = FIRST_ADDRESS / 4;
  const room = (length: number): number => 4 * ((word += length) - length);
  const put = (view: Uint32Array | Float32Array, numbers?: ArrayLike<number> | null): number =>
    numbers ? (view.set(numbers, word), room(numbers.length)) : 0;
  const skinsAll = all || !palette.moved.includes(0);
  const moved = skinsAll ? 0 : (u8.set(palette.moved, 4 * word), room(palette.moved.length));
  const [outPositions, outNormals] = [out.positions, normals && out.normals].map((own) =>
    skinsAll ? room(own?.length ?? 0) : put(f32, own),
  );
  const skinned = exports.skin(
    groups,
    put(u32, firstInfluence),
    put(u32, joints),
    put(f32, weights),
    put(u32, firstVertex),
    put(u32, vertices),
    put(f32, palette.matrices),
    put(f32, palette.duals),
    moved,
    put(f32, source.positions),
    put(f32, normals),
    outPositions,
    outNormals,
  );
  out.positions.set(f32.subarray(outPositions / 4, outPositions / 4 + out.positions.length));
  if (normals) out.normals.set(f32.subarray(outNormals / 4, outNormals / 4 + normals.length));
  return skinned;
}
