// Pass 6: multiplies local transforms down the tree. These are gl-matrix's formulas fused by hand, since they decide
// the frame time: no views, no temporaries, and no work on the last row of an affine matrix.
// Masking an index to 24 bits tells V8 that offsets cannot overflow, which spares it a check on each.

import type { Quat } from "../../math/quaternion.js";
import { multiply, nearestFit, type Mat4, type Transform } from "../../math/transform.js";
import type { Vec3 } from "../../math/vector.js";

/** How much of a node's world transform is up to date. Each state includes the ones before it. */
export const enum Freshness {
  Stale,
  /** Enough for positions, bones and skins. */
  Matrix,
  /** With the rotation and scale, which only a whole transform needs. */
  Whole,
}

/** How well a node's world rotation and scale tell its matrix. */
const enum Fit {
  Sheared,
  Exact,
  /** Exact, and every scale is 1. */
  Rigid,
}

/** Every transform of a pose. The two world arrays have an identity after the last node, as the parent of each root. */
export interface Transforms {
  readonly parents: Int32Array;
  /** Local placements, packed. */
  readonly placements: Float64Array;
  /** World matrices, 16 numbers a node. */
  readonly matrices: Float64Array;
  /** 8 numbers a node: its world rotation, its world scale, and their `Fit`. */
  readonly orientations: Float64Array;
  /** A `Freshness` for each node. */
  readonly freshness: Uint8Array;
  /** The same bytes, four at a time. */
  readonly freshnessWords: Int32Array;
}

export function createTransforms(parents: Int32Array): Transforms {
  const count = parents.length;
  const matrices = new Float64Array((count + 1) * 16);
  for (let node = 0; node < count; node++) matrices[node * 16 + 15] = 1;
  for (let i = 0; i < 16; i += 5) matrices[count * 16 + i] = 1;
  const freshnessWords = new Int32Array((count >> 2) + 1);
  return {
    parents,
    placements: new Float64Array(count * 10),
    matrices,
    orientations: new Float64Array((count + 1) * 8).fill(1, count * 8 + 3),
    freshness: new Uint8Array(freshnessWords.buffer, 0, count + 1).fill(Freshness.Whole, count),
    freshnessWords,
  };
}

/** As `fill` would, which costs more to call than this takes for a whole skeleton. */
export function setFreshness(
  { freshness, freshnessWords }: Transforms,
  value: Freshness,
  from: number,
  to: number,
): void {
  let node = from;
  for (; node < to && (node & 3) !== 0; node++) freshness[node] = value;
  for (const word = Math.imul(value, 0x01010101); node + 4 <= to; node += 4) freshnessWords[node >> 2] = word;
  for (; node < to; node++) freshness[node] = value;
}

// prettier-ignore
export function unpackWorld({ matrices: m, orientations: p }: Transforms, node: number): Transform {
  const i = (node & 0xffffff) * 16, j = (node & 0xffffff) * 8;
  // All is read first: with no check between making a list and filling it, V8 does not clear it beforehand.
  const x = m[i + 12] + 0, y = m[i + 13] + 0, z = m[i + 14] + 0, fit = p[j + 7];
  const qx = p[j] + 0, qy = p[j + 1] + 0, qz = p[j + 2] + 0, qw = p[j + 3] + 0;
  const a = m[i] + 0, b = m[i + 1] + 0, c = m[i + 2] + 0, d = m[i + 4] + 0, e = m[i + 5] + 0, f = m[i + 6] + 0;
  const g = m[i + 8] + 0, h = m[i + 9] + 0, k = m[i + 10] + 0;
  const matrix = [a, b, c, 0, d, e, f, 0, g, h, k, 0, x, y, z, 1], rotation: Quat = [qx, qy, qz, qw], position: Vec3 = [x, y, z];
  // V8 shares the numbers of a constant list until it is written to.
  const scale: Vec3 = fit === Fit.Rigid ? [1, 1, 1] : [p[j + 4], p[j + 5], p[j + 6]];
  const world = { position, rotation, scale, matrix };
  return fit === Fit.Sheared ? Object.assign(world, nearestFit(world.matrix, world)) : world;
}

/** Adding 0 turns −0 into 0. */
export function unpackPosition({ matrices }: Transforms, node: number): Vec3 {
  const at = (node & 0xffffff) * 16;
  return [matrices[at + 12] + 0, matrices[at + 13] + 0, matrices[at + 14] + 0];
}

/** Computes the stale world matrices among `nodes[from]` to `nodes[to - 1]`, parents first. Returns how many. */
// prettier-ignore
export function composeMatrices(transforms: Transforms, nodes: Int32Array, from: number, to: number): number {
  const { parents, placements: p, matrices: w, freshness } = transforms;
  let composed = 0;
  for (let i = from; i < to; i++) {
    const node = nodes[i] & 0xffffff;
    if (freshness[node] !== Freshness.Stale) continue;
    freshness[node] = Freshness.Matrix;
    composed++;
    const at = node * 10, o = node * 16, a = (parents[node] & 0xffffff) * 16;
    const tx = p[at], ty = p[at + 1], tz = p[at + 2];
    const x = p[at + 3], y = p[at + 4], z = p[at + 5], s = p[at + 6];
    const sx = p[at + 7], sy = p[at + 8], sz = p[at + 9];
    const x2 = x + x, y2 = y + y, z2 = z + z;
    const xx = x * x2, xy = x * y2, xz = x * z2, yy = y * y2, yz = y * z2, zz = z * z2;
    const wx = s * x2, wy = s * y2, wz = s * z2;
    const b0 = (1 - (yy + zz)) * sx, b1 = (xy + wz) * sx, b2 = (xz - wy) * sx;
    const b4 = (xy - wz) * sy, b5 = (1 - (xx + zz)) * sy, b6 = (yz + wx) * sy;
    const b8 = (xz + wy) * sz, b9 = (yz - wx) * sz, b10 = (1 - (xx + yy)) * sz;
    let a0 = w[a], a1 = w[a + 4], a2 = w[a + 8];
    w[o] = a0 * b0 + a1 * b1 + a2 * b2;
    w[o + 4] = a0 * b4 + a1 * b5 + a2 * b6;
    w[o + 8] = a0 * b8 + a1 * b9 + a2 * b10;
    w[o + 12] = a0 * tx + a1 * ty + a2 * tz + w[a + 12];
    a0 = w[a + 1]; a1 = w[a + 5]; a2 = w[a + 9];
    w[o + 1] = a0 * b0 + a1 * b1 + a2 * b2;
    w[o + 5] = a0 * b4 + a1 * b5 + a2 * b6;
    w[o + 9] = a0 * b8 + a1 * b9 + a2 * b10;
    w[o + 13] = a0 * tx + a1 * ty + a2 * tz + w[a + 13];
    a0 = w[a + 2]; a1 = w[a + 6]; a2 = w[a + 10];
    w[o + 2] = a0 * b0 + a1 * b1 + a2 * b2;
    w[o + 6] = a0 * b4 + a1 * b5 + a2 * b6;
    w[o + 10] = a0 * b8 + a1 * b9 + a2 * b10;
    w[o + 14] = a0 * tx + a1 * ty + a2 * tz + w[a + 14];
  }
  return composed;
}

/** Replaces a node's world matrix with the one that its exact, sheared local gives. */
export function composeSheared({ parents, matrices }: Transforms, node: number, local: Mat4): void {
  const parent = matrices.subarray(parents[node] * 16, parents[node] * 16 + 16);
  matrices.set(multiply(parent as unknown as Mat4, local), node * 16);
}

export function markSheared({ orientations }: Transforms, node: number): void {
  orientations[node * 8 + 7] = Fit.Sheared;
}

/**
 * Then multiplies the rotations and the scales down the same nodes. That is exact until an uneven scale has a child.
 */
// prettier-ignore
export function composeOrientations(transforms: Transforms, nodes: Int32Array, from: number, to: number): void {
  const { parents, placements: p, orientations: q, freshness } = transforms;
  for (let i = from; i < to; i++) {
    const node = nodes[i] & 0xffffff;
    if (freshness[node] === Freshness.Whole) continue;
    freshness[node] = Freshness.Whole;
    const b = node * 10, o = node * 8, a = (parents[node] & 0xffffff) * 8;
    const ax = q[a], ay = q[a + 1], az = q[a + 2], aw = q[a + 3], sx = q[a + 4], sy = q[a + 5], sz = q[a + 6];
    const bx = p[b + 3], by = p[b + 4], bz = p[b + 5], bw = p[b + 6];
    q[o] = ax * bw + aw * bx + (ay * bz - az * by);
    q[o + 1] = ay * bw + az * bx + (aw * by - ax * bz);
    q[o + 2] = az * bw - ay * bx + (aw * bz + ax * by);
    q[o + 3] = aw * bw - ax * bx - (az * bz + ay * by);
    const x = q[o + 4] = sx * p[b + 7], y = q[o + 5] = sy * p[b + 8], z = q[o + 6] = sz * p[b + 9];
    const isExact = sx === sy && sy === sz && q[a + 7] !== Fit.Sheared;
    q[o + 7] = !isExact ? Fit.Sheared : x === 1 && y === 1 && z === 1 ? Fit.Rigid : Fit.Exact;
  }
}
