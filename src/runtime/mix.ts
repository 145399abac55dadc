// The two ways to mix one node's packed placement into another's. Layers and interpolators both use them.

import { Part, putProduct } from "../math/packed.js";

/** Below this angle in radians, a straight line between two rotations is as good as the arc. */
const SMALL_ANGLE = 1e-5;

/** Moves some parts of a placement in `out` by `weight` of the way to the one in `toward`. */
export function blendPlacement(
  out: Float64Array,
  toward: Float64Array,
  node: number,
  parts: Part,
  weight: number,
): void {
  const at = (node & 0xffffff) * 10;
  if (parts & Part.Position) lerpVector(out, toward, at, weight);
  if (parts & Part.Rotation) slerp(out, toward, at + 3, weight);
  if (parts & Part.Scale) lerpVector(out, toward, at + 7, weight);
}

function lerpVector(out: Float64Array, toward: Float64Array, at: number, weight: number): void {
  for (let i = at; i < at + 3; i++) out[i] = weight === 1 ? toward[i] : out[i] + weight * (toward[i] - out[i]);
}

/** Takes the shortest path. Equal ends give exactly that end, so that a joint that holds still stays silent. */
// prettier-ignore
function slerp(out: Float64Array, toward: Float64Array, at: number, weight: number): void {
  const ax = out[at], ay = out[at + 1], az = out[at + 2], aw = out[at + 3];
  const bx = toward[at], by = toward[at + 1], bz = toward[at + 2], bw = toward[at + 3];
  if (ax === bx && ay === by && az === bz && aw === bw) return;
  let fromWeight = 1 - weight, toWeight = weight;
  if (weight !== 1) {
    const signed = ax * bx + ay * by + az * bz + aw * bw, cosine = Math.min(1, Math.abs(signed));
    const sine = Math.sqrt((1 - cosine) * (1 + cosine));
    if (sine > SMALL_ANGLE) {
      // One sine does for both ends. That of the smaller part of the arc gives its cosine without loss of precision.
      const sinPart = Math.sin(Math.min(weight, fromWeight) * Math.acos(cosine));
      const far = sinPart / sine, near = Math.sqrt(1 - sinPart * sinPart) - far * cosine;
      fromWeight = weight < 0.5 ? near : far;
      toWeight = weight < 0.5 ? far : near;
    }
    if (signed < 0) toWeight = -toWeight;
  }
  out[at] = ax * fromWeight + bx * toWeight;
  out[at + 1] = ay * fromWeight + by * toWeight;
  out[at + 2] = az * fromWeight + bz * toWeight;
  out[at + 3] = aw * fromWeight + bw * toWeight;
}

const [change, share] = [new Float64Array(4), new Float64Array(4)];

/** Adds `weight` of the change from `reference` to `changed`. The turn is about the node's own axes. */
// prettier-ignore
export function addChange(
  out: Float64Array, reference: Float64Array, changed: Float64Array, node: number, parts: Part, weight: number,
): void {
  const at = (node & 0xffffff) * 10;
  if (parts & Part.Position) for (let i = at; i < at + 3; i++) out[i] += weight * (changed[i] - reference[i]);
  if (parts & Part.Scale) {
    for (let i = at + 7; i < at + 10; i++) if (reference[i] !== 0) out[i] *= 1 + weight * (changed[i] / reference[i] - 1);
  }
  if (!(parts & Part.Rotation)) return;
  const rx = reference[at + 3], ry = reference[at + 4], rz = reference[at + 5], rw = reference[at + 6];
  const cx = changed[at + 3], cy = changed[at + 4], cz = changed[at + 5], cw = changed[at + 6];
  if (rx === cx && ry === cy && rz === cz && rw === cw) return;
  putProduct(change, 0, -rx, -ry, -rz, rw, cx, cy, cz, cw);
  share[0] = share[1] = share[2] = 0;
  share[3] = 1;
  slerp(share, change, 0, weight);
  putProduct(out, at + 3, out[at + 3], out[at + 4], out[at + 5], out[at + 6], share[0], share[1], share[2], share[3]);
}
